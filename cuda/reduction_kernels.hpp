// A loaded kernel for each pair of type and operator.
#pragma once

#include <array>

#include "core/reductions.hpp"
#include "load.hpp"

namespace everyarch::cuda {

using ReductionKernels = std::array<Kernel, kReductionCount>;

// Many pairs share a kernel. A pair for which kernel_of() gives null gets a null function.
template <class KernelOf>
ReductionKernels load_each_once(KernelOf kernel_of, const Context &context) {
  ReductionKernels kernels{};
  for (std::size_t i = 0; i < kReductionCount; ++i) {
    if (kernel_of(i) == nullptr) continue;
    std::size_t first = 0;
    while (kernel_of(first) != kernel_of(i)) ++first;
    kernels[i] = first < i ? kernels[first] : load_kernel(kernel_of(i), context);
  }
  return kernels;
}

}  // namespace everyarch::cuda
