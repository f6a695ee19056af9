// The kernels as the launch code sees them: an address, and one struct of arguments each.
// Pointers in the arguments are those of the span's first vector.
#pragma once

#include <cstddef>

#include "everyarch.h"
#include "span.hpp"

namespace everyarch::cuda {

struct CopyArguments {
  Span span;
  std::byte *dst;
  const std::byte *src;
};

// Travels in the launch itself, so a captured graph refers to no memory of ours.
struct ReduceArguments {
  Span span;
  std::byte *dst;
  unsigned n_srcs;
  const std::byte *srcs[EVERYARCH_MAX_SOURCES];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code
};

const void *copy_kernel();
const void *reduce_kernel(std::size_t reduction);

}  // namespace everyarch::cuda
