#include "cpu/strided.hpp"

#include <cstring>

namespace everyarch::cpu {
namespace {

// A RowBytes of 0 means the job's own; any other turns the memcpy into a move or two.
template <std::size_t RowBytes, std::size_t Level = EVERYARCH_MAX_DIMENSIONS - 1>
void copy_rows(const StridedJob &job, std::byte *dst, const std::byte *src) {
  const Dimension dimension = job.dims[Level];
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(dimension.extent); ++i) {
    std::byte *const to = dst + i * dimension.dst_stride;
    const std::byte *const from = src + i * dimension.src_stride;
    if constexpr (Level == 0)
      std::memcpy(to, from, RowBytes != 0 ? RowBytes : job.row_bytes);
    else
      copy_rows<RowBytes, Level - 1>(job, to, from);
  }
}

}  // namespace

void copy_strided(const StridedJob &job) {
  switch (job.row_bytes) {
    case 1:
      return copy_rows<1>(job, job.dst, job.src);
    case 2:
      return copy_rows<2>(job, job.dst, job.src);
    case 4:
      return copy_rows<4>(job, job.dst, job.src);
    case 8:
      return copy_rows<8>(job, job.dst, job.src);
    case 16:
      return copy_rows<16>(job, job.dst, job.src);
    default:
      return copy_rows<0>(job, job.dst, job.src);
  }
}

}  // namespace everyarch::cpu
