#include "core/queue.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "context.hpp"
#include "core/failure.hpp"
#include "core/reductions.hpp"
#include "driver.hpp"
#include "kernels.hpp"
#include "load.hpp"

namespace everyarch::cuda {
namespace {

// Not std::thread::id, which a new thread can inherit from one that has ended.
std::uint64_t this_thread() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t number = ++threads;
  return number;
}

class CudaQueue final : public everyarch_queue {
 public:
  CudaQueue(int device, CUstream stream) : context_(device, stream), stream_(stream) {
    const CurrentContext current(context_.handle());
    copy_ = load_kernel(copy_kernel(), context_.device());
    for (std::size_t i = 0; i < kReductionCount; ++i) reduce_[i] = load_kernel(reduce_kernel(i), context_.device());
  }

  void set_stream(CUstream stream) override {
    if (!is_special(stream) && context_of(stream) != context_.handle())
      refuse("the stream belongs to another device or context than the queue. Create a queue for it.");
    stream_ = stream;
    stream_thread_ = this_thread();
  }

  bool is_idle() override {
    const CurrentContext current(context_.handle());
    const CUresult result = driver().query_stream(uncaptured_stream());
    if (result != CUDA_ERROR_NOT_READY) check(result, "work on the stream");
    return result == CUDA_SUCCESS;
  }

  void wait() override {
    const CurrentContext current(context_.handle());
    check(driver().wait_for_stream(uncaptured_stream()), "work on the stream");
  }

  void copy(const CopyJob &job) override {
    const Span span = make_span(address(job.dst), job.bytes, 1, is_misaligned_against(job.src, job.dst));
    CopyArguments arguments{span, job.dst + span.head_bytes, job.src + span.head_bytes};
    launch(copy_, arguments);
  }

  void reduce(const ReduceJob &job) override {
    const bool realigns = std::any_of(job.srcs, job.srcs + job.n_srcs,
                                      [&job](const void *src) { return is_misaligned_against(src, job.dst); });
    const Span span = make_span(address(job.dst), job.count * job.element_bytes, job.element_bytes, realigns);
    for (std::size_t i = 0; i < job.n_srcs; ++i)
      reduce_arguments_.srcs[i] = static_cast<const std::byte *>(job.srcs[i]) + span.head_bytes;
    reduce_arguments_.span = span;
    reduce_arguments_.dst = job.dst + span.head_bytes;
    reduce_arguments_.n_srcs = static_cast<unsigned>(job.n_srcs);
    launch(reduce_[job.reduction], reduce_arguments_);
  }

 private:
  static std::uintptr_t address(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  [[nodiscard]] CUstream stream() const {
    if (stream_ == CU_STREAM_PER_THREAD && this_thread() != stream_thread_)
      refuse("the queue is on another thread's cudaStreamPerThread. Call everyarch_queue_set_stream from this one.");
    return stream_;
  }

  // Querying a stream that is being captured would destroy the capture.
  [[nodiscard]] CUstream uncaptured_stream() const {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    check(driver().stream_capture_status(stream(), &status), "asking whether the stream is being captured");
    if (status != CU_STREAM_CAPTURE_STATUS_NONE)
      refuse("the stream is being captured, so its work has not started. End the capture first.");
    return stream_;
  }

  template <class Arguments>
  void launch(CUfunction kernel, Arguments &arguments) {
    // Past the grid's limit, threads take several items each.
    const auto blocks = static_cast<unsigned>(
        std::min<std::size_t>((arguments.span.items + kBlockThreads - 1) / kBlockThreads, INT32_MAX));
    void *parameter = &arguments;
    const CurrentContext current(context_.handle());
    check(driver().launch(kernel, blocks, 1, 1, kBlockThreads, 1, 1, 0, stream(), &parameter, nullptr),
          "launching the kernel");
  }

  Context context_;
  CUstream stream_;
  std::uint64_t stream_thread_ = this_thread();
  CUfunction copy_ = nullptr;
  std::array<CUfunction, kReductionCount> reduce_{};
  // Kept, so that a call fills only the sources it has; the launch takes a copy.
  ReduceArguments reduce_arguments_{};
};

}  // namespace
}  // namespace everyarch::cuda

std::unique_ptr<everyarch_queue> everyarch::make_cuda_queue(int device, CUstream_st *stream) {
  return std::make_unique<cuda::CudaQueue>(device, stream);
}
