#include "owned.hpp"

#include "context.hpp"
#include "core/bits.hpp"
#include "driver.hpp"

namespace everyarch::cuda {
namespace {

// On a stream of its own, because the caller's may be waiting for something.
template <class Enqueue>
void do_now(Enqueue enqueue, const char *what) {
  CUstream stream = nullptr;
  check(driver().create_stream(&stream, CU_STREAM_NON_BLOCKING), "creating a stream");
  CUresult result = enqueue(stream);
  if (result == CUDA_SUCCESS) result = driver().wait_for_stream(stream);
  driver().destroy_stream(stream);
  check(result, what);
}

}  // namespace

void Release::operator()(void *resource) const noexcept {
  if (was_forked() || driver().push_context(context) != CUDA_SUCCESS) return;
  const OutsideCaptures outside;
  release(resource);
  CUcontext popped = nullptr;
  driver().pop_context(&popped);
}

Owned<std::byte> allocate_device_memory(CUcontext context, std::size_t bytes) {
  const CurrentContext current(context);
  CUdeviceptr memory = 0;
  check(driver().allocate(&memory, bytes), "allocating device memory");
  Owned<std::byte> owned(bit_cast<std::byte *>(memory),
                         {context, [](void *allocated) { driver().free(bit_cast<CUdeviceptr>(allocated)); }});
  do_now([&](CUstream stream) { return driver().fill(memory, 0, bytes, stream); }, "clearing device memory");
  return owned;
}

void upload(CUcontext context, std::byte *memory, const void *content, std::size_t bytes) {
  const CurrentContext current(context);
  do_now([&](CUstream stream) { return driver().upload(bit_cast<CUdeviceptr>(memory), content, bytes, stream); },
         "copying a list to the GPU");
}

Owned<std::byte> allocate_pinned_memory(CUcontext context, std::size_t bytes) {
  const CurrentContext current(context);
  void *memory = nullptr;
  check(driver().allocate_pinned(&memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP), "allocating the queue's pinned memory");
  return {static_cast<std::byte *>(memory), {context, [](void *allocated) { driver().free_pinned(allocated); }}};
}

Owned<CUevent_st> create_event(CUcontext context) {
  const CurrentContext current(context);
  CUevent event = nullptr;
  check(driver().create_event(&event, CU_EVENT_DISABLE_TIMING), "creating an event");
  return {event, {context, [](void *created) { driver().destroy_event(static_cast<CUevent>(created)); }}};
}

}  // namespace everyarch::cuda
