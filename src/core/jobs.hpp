// Work that has been checked, as the back ends get it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "everyarch.h"

namespace everyarch {

inline std::uintptr_t address(const void *pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

struct Dimension {
  std::size_t extent;
  std::ptrdiff_t dst_stride;
  std::ptrdiff_t src_stride;
};

// Rows of contiguous bytes, in a form that does not depend on the order or direction of the caller's dimensions:
//   - Each of the first n_dims has an extent of at least 2. The rest are {1, 0, 0}.
//   - Their dst_strides are at least row_bytes, and rise strictly. So dst is the lowest byte that is written.
//     A src_stride may be negative or 0.
//   - No dimension continues the row or another dimension on both sides: such are merged.
struct StridedJob {
  std::byte *dst;
  const std::byte *src;
  std::size_t row_bytes;
  std::size_t n_dims;
  std::array<Dimension, EVERYARCH_MAX_DIMENSIONS> dims;
};

// A pair of type and operator: which code serves it, and what that code is told at run time.
struct Method {
  std::size_t reduction;  // an index into the tables of reductions.hpp
  std::size_t element_bytes;
  std::size_t alignment;
  std::size_t stored_bytes;  // the code's own element: half of a complex one, where parts are independent
  std::uint64_t flip;
  double scale;
  bool rescues;  // whether results that are not finite are done again, as overflow.hpp does
};

struct Sources {
  const void *const *list;  // or null, and then:
  const std::byte *first;
  std::ptrdiff_t stride;
  std::size_t count;

  const std::byte *operator[](std::size_t i) const {
    return list != nullptr ? static_cast<const std::byte *>(list[i]) : first + static_cast<std::ptrdiff_t>(i) * stride;
  }

  // Its lowest set bit is no higher than the lowest in which the address of a source differs from this one.
  [[nodiscard]] std::uintptr_t differing_bits(std::uintptr_t from) const {
    if (list == nullptr) return (address(first) ^ from) | static_cast<std::uintptr_t>(stride);
    std::uintptr_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= address(list[i]) ^ from;
    return bits;
  }
};

struct ReduceJob {
  void *const *dsts;
  std::size_t n_dsts;
  Sources srcs;
  std::size_t bytes;
};

inline ReduceJob job_of(const everyarch_reduce_item &item, const Method &method) {
  return {&item.dst, 1, {item.srcs, nullptr, 0, item.n_srcs}, item.count * method.element_bytes};
}

struct ScalarJob {
  std::byte *dst;
  const std::byte *src;
  std::size_t count;
  Method method;
  bool widens;
  bool is_signed;
};

}  // namespace everyarch
