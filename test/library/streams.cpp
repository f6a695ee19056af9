// How a CUDA queue behaves beside the application's own use of CUDA.
#include <cuda.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "harness.hpp"
#include "reference.hpp"
#include "support/cuda_check.hpp"

namespace {

using support::require_cuda;

#define DRIVER_SYMBOL(symbol) #symbol
#define DRIVER(function) \
  reinterpret_cast<decltype(&(function))>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), DRIVER_SYMBOL(function)))

CUcontext current_context() {
  CUcontext context = nullptr;
  ck_assert_int_eq(DRIVER(cuCtxGetCurrent)(&context), CUDA_SUCCESS);
  return context;
}

// One copy to enqueue, and later to look at.
struct Copy {
  Bytes content = random_bytes(5000, 1);
  Buffer src{content, 1, Buffer::kSource};
  Buffer dst{Bytes(5000), 0, Buffer::kDestination};

  everyarch_status enqueue(everyarch_queue *queue) const { return everyarch_copy(queue, dst.data(), src.data(), 5000); }
  [[nodiscard]] bool arrived() const { return dst.read() == content; }
};

START_TEST(calls_only_enqueue) {
  const Copy copy;
  cudaStream_t held = nullptr;
  require_cuda(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
  everyarch_queue *queue = nullptr;
  ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, held));
  std::atomic<bool> released{false};
  const auto hold = [](void *flag) {
    while (!*static_cast<std::atomic<bool> *>(flag)) std::this_thread::yield();
  };
  require_cuda(cudaLaunchHostFunc(held, hold, &released));

  ck_assert_ok(copy.enqueue(queue));
  ck_assert_int_eq(everyarch_queue_test(queue), EVERYARCH_PENDING);
  released = true;
  ck_assert_ok(everyarch_queue_wait(queue));
  ck_assert_ok(everyarch_queue_test(queue));
  ck_assert(copy.arrived());
  everyarch_queue_destroy(queue);
}
END_TEST

START_TEST(a_graph_replays_its_own_arguments) {
  const Copy copy;
  const Buffer total(Bytes(5000), 0, Buffer::kDestination);
  std::array<const void *, 2> srcs{total.data(), copy.dst.data()};
  everyarch_queue *queue = backend().queue();
  cudaGraph_t graph = nullptr;
  require_cuda(cudaStreamBeginCapture(backend().stream(), cudaStreamCaptureModeGlobal));
  ck_assert_ok(everyarch_queue_set_stream(queue, backend().stream()));
  ck_assert_ok(copy.enqueue(queue));
  ck_assert_ok(everyarch_reduce(queue, total.data(), srcs.data(), 2, 1250, EVERYARCH_I32, EVERYARCH_SUM));
  expect_failure(everyarch_queue_wait(queue), EVERYARCH_ERROR_INVALID_ARGUMENT, "being captured");
  expect_failure(everyarch_queue_test(queue), EVERYARCH_ERROR_INVALID_ARGUMENT, "being captured");
  require_cuda(cudaStreamEndCapture(backend().stream(), &graph));
  ck_assert(!copy.arrived());

  srcs = {copy.dst.data(), copy.dst.data()};
  ck_assert_ok(everyarch_reduce(queue, copy.dst.data(), srcs.data(), 2, 7, EVERYARCH_F32, EVERYARCH_MAX));
  cudaGraphExec_t replay = nullptr;
  require_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  for (int i = 0; i < 3; ++i) require_cuda(cudaGraphLaunch(replay, backend().stream()));
  ck_assert(total.read() == reference::reduce({3, copy.content}, reference::kI32, EVERYARCH_SUM));
}
END_TEST

START_TEST(special_streams_work) {
  for (cudaStream_t stream : {cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
    const Copy copy;
    ck_assert_ok(everyarch_queue_set_stream(backend().queue(), stream));
    ck_assert_ok(copy.enqueue(backend().queue()));
    require_cuda(cudaStreamSynchronize(stream));
    ck_assert(copy.arrived());
  }
  ck_assert_ok(everyarch_queue_set_stream(backend().queue(), backend().stream()));
}
END_TEST

START_TEST(a_per_thread_stream_is_refused_elsewhere) {
  const Copy copy;
  everyarch_queue *queue = nullptr;
  std::thread([&] { ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, cudaStreamPerThread)); }).join();
  std::thread([&] { expect_failure(copy.enqueue(queue), EVERYARCH_ERROR_INVALID_ARGUMENT, "another thread"); }).join();
  ck_assert(!copy.arrived());
  everyarch_queue_destroy(queue);
}
END_TEST

START_TEST(a_thread_without_a_context_is_left_without) {
  const Copy copy;
  std::thread([&] {
    everyarch_queue *queue = nullptr;
    ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, nullptr));
    ck_assert_ok(copy.enqueue(queue));
    ck_assert_ok(everyarch_queue_wait(queue));
    everyarch_queue_destroy(queue);
    ck_assert_ptr_null(current_context());
  }).join();
  ck_assert(copy.arrived());
}
END_TEST

START_TEST(the_callers_own_context_stays_current) {
  const Copy copy;
  // By name, because what cuCtxCreate means changes between toolkits.
  using Create = CUresult (*)(CUcontext *, unsigned, CUdevice);
  const auto create = reinterpret_cast<Create>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxCreate_v2"));
  CUcontext own = nullptr;
  ck_assert_int_eq(create(&own, 0, 0), CUDA_SUCCESS);
  ck_assert_ok(copy.enqueue(backend().queue()));
  ck_assert_ptr_eq(current_context(), own);

  CUstream stream = nullptr;
  ck_assert_int_eq(DRIVER(cuStreamCreate)(&stream, 0), CUDA_SUCCESS);
  expect_failure(everyarch_queue_set_stream(backend().queue(), stream), EVERYARCH_ERROR_INVALID_ARGUMENT, "context");
  everyarch_queue *queue = nullptr;
  ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, stream));
  void *pinned = nullptr;
  ck_assert_int_eq(DRIVER(cuMemHostAlloc)(&pinned, 2 * sizeof(int), CU_MEMHOSTALLOC_DEVICEMAP), CUDA_SUCCESS);
  int *const pair = static_cast<int *>(pinned);
  pair[0] = 42;
  pair[1] = 0;
  ck_assert_ok(everyarch_copy(queue, pair + 1, pair, sizeof(int)));
  ck_assert_ok(everyarch_queue_wait(queue));
  ck_assert_int_eq(pair[1], 42);
  everyarch_queue_destroy(queue);
  ck_assert_ptr_eq(current_context(), own);
  ck_assert_int_eq(DRIVER(cuCtxDestroy)(own), CUDA_SUCCESS);
  ck_assert(copy.arrived());
}
END_TEST

// This program links the library statically where it can, so that the two share one runtime.
START_TEST(a_pending_error_is_left_alone) {
  const Copy copy;
  ck_assert_int_eq(cudaSetDevice(9999), cudaErrorInvalidDevice);
  everyarch_queue *queue = nullptr;
  ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, backend().stream()));
  ck_assert_ok(copy.enqueue(queue));
  ck_assert_ok(everyarch_queue_wait(queue));
  everyarch_queue_destroy(queue);
  ck_assert_int_eq(cudaGetLastError(), cudaErrorInvalidDevice);
}
END_TEST

START_TEST(a_device_that_is_not_there) {
  everyarch_queue *queue = nullptr;
  expect_failure(everyarch_queue_create_cuda(&queue, 9999, nullptr), EVERYARCH_ERROR_NO_DEVICE, "no device 9999");
}
END_TEST

START_TEST(queues_come_and_go_with_no_other_user_of_the_gpu) {
  for (int i = 0; i < 2; ++i) {
    everyarch_queue *queue = nullptr;
    ck_assert_ok(everyarch_queue_create_cuda(&queue, 0, nullptr));
    everyarch_queue_destroy(queue);
  }
  const Copy copy;
  ck_assert_ok(copy.enqueue(backend().queue()));
  ck_assert(copy.arrived());
}
END_TEST

START_TEST(use_after_fork_is_named) {
  const Copy copy;
  const pid_t child = fork();
  if (child == 0) {
    const everyarch_status status = copy.enqueue(backend().queue());
    everyarch_queue_destroy(backend().queue());
    _exit(status);
  }
  int status = 0;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert(WIFEXITED(status));
  ck_assert_int_eq(WEXITSTATUS(status), EVERYARCH_ERROR_FORKED);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("streams", {{calls_only_enqueue},
                              {a_graph_replays_its_own_arguments},
                              {special_streams_work},
                              {a_per_thread_stream_is_refused_elsewhere},
                              {a_thread_without_a_context_is_left_without},
                              {the_callers_own_context_stays_current},
                              {a_pending_error_is_left_alone},
                              {a_device_that_is_not_there},
                              {queues_come_and_go_with_no_other_user_of_the_gpu},
                              {use_after_fork_is_named}});
}
