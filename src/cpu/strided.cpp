// Picks the two dimensions of a strided copy that run innermost, and cuts their plane into tiles that suit the cache.
#include "cpu/strided.hpp"

#include <algorithm>
#include <numeric>

#include "core/dimensions.hpp"
#include "cpu/plane.hpp"
#include "cpu/vectors.hpp"

namespace everyarch::cpu {
namespace {

// The smallest first cache in common use: 32 KiB in 8 ways.
constexpr std::size_t kWayBytes = 4096;
constexpr std::size_t kWays = 8;
constexpr std::size_t kMostOpenLines = 256;
// Half of what a small second TLB holds.
constexpr std::size_t kMostOpenPages = 512;
constexpr std::size_t kPageBytes = 4096;
// A tile reads and writes runs of at least this length, so that the processor fetches ahead.
constexpr std::size_t kReadRunBytes = 1024;
constexpr std::size_t kWrittenRunBytes = 256;
// With fewer turns than these, a loop or a plane costs more to start than to run.
constexpr std::size_t kShortLoop = 8;
constexpr std::size_t kSmallPlane = 32;

// How many lines at this stride the cache keeps while they are read piece by piece.
std::size_t open_lines(std::ptrdiff_t stride) {
  return std::min(kMostOpenLines, kWays * kWayBytes / std::gcd(size_of(stride), kWayBytes));
}

Plane plane_of(const StridedJob &job) { return {job.row_bytes, job.dims[0], job.dims[1]}; }

void move_inwards(StridedJob &job, std::size_t from, std::size_t to) {
  for (; from > to; --from) std::swap(job.dims[from], job.dims[from - 1]);
}

template <class Copy>
void for_each_plane(const StridedJob &job, Copy copy) {
  const Dimension third = job.dims[2];
  const Dimension fourth = job.dims[3];
  for (std::size_t l = 0; l < fourth.extent; ++l)
    for (std::size_t k = 0; k < third.extent; ++k)
      copy(job.dst + steps(l, fourth.dst_stride) + steps(k, third.dst_stride),
           job.src + steps(l, fourth.src_stride) + steps(k, third.src_stride));
}

void copy_whole_planes(const StridedJob &job, CopyPlane copy) {
  const Plane plane = plane_of(job);
  for_each_plane(job, [&](std::byte *dst, const std::byte *src) { copy(dst, src, plane); });
}

// The last piece takes what would be left over, so that none is too small for its plane's way of copying.
std::size_t next_extent(std::size_t left, std::size_t usual) { return left < 2 * usual ? left : usual; }

// For a plane whose outer dimension is the denser one in the source.
void copy_in_tiles(const StridedJob &job, CopyPlane copy) {
  const Dimension inner = job.dims[0];
  const Dimension outer = job.dims[1];
  if (job.row_bytes >= kWrittenRunBytes || inner.extent <= kWays) return copy_whole_planes(job, copy);
  // Where a row of the source is read only briefly, little is gained by keeping its line.
  const std::size_t height = outer.extent <= kWays
                                 ? std::max(kMostOpenLines, kWayBytes / size_of(inner.src_stride))
                                 : std::max(open_lines(inner.src_stride), kWrittenRunBytes / job.row_bytes);
  const std::size_t width = kReadRunBytes / job.row_bytes;
  if (inner.extent < 2 * height) return copy_whole_planes(job, copy);
  for_each_plane(job, [&](std::byte *dst, const std::byte *src) {
    Plane tile = plane_of(job);
    for (std::size_t j = 0; j < outer.extent; j += tile.outer.extent) {
      tile.outer.extent = next_extent(outer.extent - j, width);
      for (std::size_t i = 0; i < inner.extent; i += tile.inner.extent) {
        tile.inner.extent = next_extent(inner.extent - i, height);
        copy(dst + steps(j, outer.dst_stride) + steps(i, inner.dst_stride),
             src + steps(j, outer.src_stride) + steps(i, inner.src_stride), tile);
      }
    }
  });
}

// The first dimension that is worth running inside the short ones before it, or 0.
std::size_t long_dimension(const StridedJob &job) {
  std::size_t rows = job.dims[0].extent;
  for (std::size_t i = 1; i < job.n_dims && rows * job.row_bytes < kLineBytes / 2; rows *= job.dims[i++].extent)
    if (rows < (i == 1 ? kShortLoop : kSmallPlane) && job.dims[i].extent >= kShortLoop) return i;
  return 0;
}

// In stretches, whose lines the cache keeps from one turn of the short dimensions to the next.
void copy_along(StridedJob job, std::size_t dimension) {
  move_inwards(job, dimension, 0);
  const Dimension whole = job.dims[0];
  const std::size_t stretch = std::min(open_lines(whole.dst_stride), open_lines(whole.src_stride));
  const CopyPlane copy = row_by_row(job.row_bytes);
  for (std::size_t i = 0; i < whole.extent;) {
    StridedJob part = job;
    part.dst += steps(i, whole.dst_stride);
    part.src += steps(i, whole.src_stride);
    i += part.dims[0].extent = next_extent(whole.extent - i, stretch);
    copy_whole_planes(part, copy);
  }
}

std::size_t densest_in_source(const StridedJob &job) {
  std::size_t densest = 0;
  for (std::size_t i = 1; i < job.n_dims; ++i)
    if (job.dims[i].src_stride != 0 && size_of(job.dims[i].src_stride) < size_of(job.dims[densest].src_stride))
      densest = i;
  return densest;
}

// Whether, in the destination's order, a line of the source is gone before the next step along that dimension. The
// second cache holds some more, and reading from there costs less than writing out of order.
bool loses_lines(const StridedJob &job, std::size_t densest) {
  std::size_t rows = 1;
  for (std::size_t i = 0; i < densest; ++i) rows *= job.dims[i].extent;
  const std::ptrdiff_t stride = job.dims[0].src_stride;
  const std::size_t rows_in_page = std::max<std::size_t>(kPageBytes / std::max(size_of(stride), kLineBytes), 1);
  return densest != 0 && (rows > 8 * open_lines(stride) || rows > kMostOpenPages * rows_in_page);
}

}  // namespace

void copy_strided(const StridedJob &job) {
  if (const CopyPlane fill = as_fill(plane_of(job))) return copy_whole_planes(job, fill);
  const std::size_t densest = densest_in_source(job);
  StridedJob crossed = job;
  if (densest != 0) {
    move_inwards(crossed, densest, 1);
    if (crossed.dims[1].src_stride < 0) reverse(crossed, crossed.dims[1]);
    if (const CopyPlane transpose = as_transpose(plane_of(crossed))) return copy_in_tiles(crossed, transpose);
  }
  if (const std::size_t dimension = long_dimension(job)) return copy_along(job, dimension);
  if (loses_lines(job, densest)) return copy_in_tiles(crossed, row_by_row(job.row_bytes));
  copy_whole_planes(job, row_by_row(job.row_bytes));
}

}  // namespace everyarch::cpu
