// The two innermost loops of a strided copy.
#pragma once

#include <cstddef>

#include "core/jobs.hpp"

namespace everyarch::cpu {

struct Plane {
  std::size_t row_bytes;
  Dimension inner;
  Dimension outer;
};

using CopyPlane = void (*)(std::byte *dst, const std::byte *src, const Plane &plane);

// Serves any plane, in the order of its two loops.
CopyPlane row_by_row(std::size_t row_bytes);

// These two are null unless the plane is of their kind. Its inner dimension is the destination's densest.
CopyPlane as_fill(const Plane &plane);
CopyPlane as_transpose(const Plane &plane);

inline std::ptrdiff_t steps(std::size_t count, std::ptrdiff_t stride) {
  return static_cast<std::ptrdiff_t>(count) * stride;
}

}  // namespace everyarch::cpu
