// Memory and events of the driver's, released in the context that they came from.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <memory>

namespace everyarch::cuda {

struct Release {
  CUcontext context;
  void (*release)(void *);
  void operator()(void *resource) const noexcept;
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

// Zeroed on return. Freeing either kind of memory waits for the kernels that are enqueued.
Owned<std::byte> allocate_device_memory(CUcontext context, std::size_t bytes);
// Done on return.
void upload(CUcontext context, std::byte *memory, const void *content, std::size_t bytes);
// Mapped at the same address on the device.
Owned<std::byte> allocate_pinned_memory(CUcontext context, std::size_t bytes);
Owned<CUevent_st> create_event(CUcontext context);

}  // namespace everyarch::cuda
