// The strided copies that programs make, described as they think of them. Extents go from the outermost inwards.
#pragma once

#include "bench/work.hpp"

namespace bench {

using Extents = std::vector<std::size_t>;

// From a dense array to a dense one that has its dimensions in this order. They are listed in the destination's order.
StridedCopy permutation(std::size_t element_bytes, const Extents &extents, const Extents &order);
// From a box in a dense array to a dense buffer. The box starts so many elements into its row.
StridedCopy packing(std::size_t element_bytes, const Extents &box, const Extents &array, std::size_t first = 0);
// To a dense array, from a source that has these strides in elements.
StridedCopy gathering(std::size_t element_bytes, const Extents &extents, const std::vector<std::ptrdiff_t> &strides);

// From the destination to the source.
StridedCopy inverse(StridedCopy copy);
// The same copy, with its dimensions listed in another order.
StridedCopy listed_as(const StridedCopy &copy, const Extents &order);
// With the densest dimension first.
StridedCopy in_fortran_order(StridedCopy copy);

// Dense arrays, one after the other.
Sum sum_of(everyarch_type type, std::size_t n_srcs, std::size_t count);

}  // namespace bench
