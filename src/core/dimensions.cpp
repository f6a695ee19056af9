#include "core/dimensions.hpp"

#include <algorithm>
#include <cstddef>

namespace everyarch {
namespace {

bool continues(const Dimension &outer, const Dimension &inner) {
  const auto follows = [&](std::ptrdiff_t outer_stride, std::ptrdiff_t inner_stride) {
    std::ptrdiff_t whole = 0;
    return !__builtin_mul_overflow(inner.extent, inner_stride, &whole) && whole == outer_stride;
  };
  return follows(outer.dst_stride, inner.dst_stride) && follows(outer.src_stride, inner.src_stride);
}

// Where dimensions interleave, the one that it continues need not be the last.
void add_outer_dimension(StridedJob &job, const Dimension &outer) {
  if (continues(outer, {job.row_bytes, 1, 1})) {
    job.row_bytes *= outer.extent;
    return;
  }
  for (std::size_t i = 0; i < job.n_dims; ++i)
    if (continues(outer, job.dims[i])) {
      job.dims[i].extent *= outer.extent;
      return;
    }
  job.dims[job.n_dims++] = outer;
}

}  // namespace

void reverse(StridedJob &job, Dimension &dimension) {
  const auto steps = static_cast<std::ptrdiff_t>(dimension.extent - 1);
  job.dst += steps * dimension.dst_stride;
  job.src += steps * dimension.src_stride;
  dimension.dst_stride = -dimension.dst_stride;
  dimension.src_stride = -dimension.src_stride;
}

StridedJob with_ordered_dimensions(StridedJob given) {
  Dimension *const first = given.dims.data();
  Dimension *const last = first + given.n_dims;
  for (Dimension *dimension = first; dimension != last; ++dimension)
    if (dimension->dst_stride < 0) reverse(given, *dimension);

  StridedJob job{given.dst, given.src, given.row_bytes, 0, {}};
  job.dims.fill({1, 0, 0});
  const auto is_denser = [](const Dimension &a, const Dimension &b) { return a.dst_stride < b.dst_stride; };
  for (Dimension *next = first; next != last; ++next) {
    std::iter_swap(next, std::min_element(next, last, is_denser));
    add_outer_dimension(job, *next);
  }
  return job;
}

}  // namespace everyarch
