// Copies from global to shared memory that need no register on the way, so that a rolled loop has all its loads in
// flight. Before compute capability 8.0, and for units below 4 bytes, they are plain loads and stores.
#pragma once

#include <cstddef>

#include "core/bits.hpp"

namespace everyarch::cuda {

#if __CUDA_ARCH__ >= 800
template <class Unit>
inline constexpr bool kCopiesInBackground = sizeof(Unit) == 4 || sizeof(Unit) == 16;
#else
template <class Unit>
inline constexpr bool kCopiesInBackground = false;
#endif

template <class Unit>
__device__ __forceinline__ void start_copy_to_shared(std::byte *shared, const std::byte *source) {
  [[maybe_unused]] const auto place = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (!kCopiesInBackground<Unit>)
    store_as(shared, load_as<Unit>(source));
  else if constexpr (sizeof(Unit) == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(place), "l"(source));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(place), "l"(source));
}

// Makes a group of the copies that this thread has started since the last, and waits for all but the latest groups.
template <unsigned GroupsLeft>
__device__ __forceinline__ void finish_copies_to_shared() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
  asm volatile("cp.async.wait_group %0;" ::"n"(GroupsLeft) : "memory");
#endif
}

}  // namespace everyarch::cuda
