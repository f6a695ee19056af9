#include "copies.hpp"

namespace everyarch::cuda {

Copies::Copies(const Launcher &launcher)
    : launcher_(launcher),
      contiguous_(load_kernel(copy_kernel(), launcher.context())),
      segments_(load_kernel(segments_kernel(), launcher.context())) {
  for (std::size_t n = 0; n < kUnitSizes; ++n) units_[n] = load_kernel(units_kernel(n), launcher.context());
}

void Copies::contiguous(const everyarch_copy_item &item) const {
  const CopyArguments arguments{copy_span(item), static_cast<std::byte *>(item.dst),
                                static_cast<const std::byte *>(item.src)};
  launcher_.launch(contiguous_, blocks_for(arguments.span.items), arguments);
}

void Copies::strided(const StridedJob &job) const {
  StridedArguments arguments{job.dst, job.src, 1, job.row_bytes, {}, {}, job.n_dims};
  std::size_t offsets = kVectorBytes | job.row_bytes | address(job.dst) | address(job.src);
  for (std::size_t i = 0; i < job.n_dims; ++i) {
    const Dimension &dimension = job.dims[i];
    arguments.steps[i] = {Divisor::of(dimension.extent), dimension.dst_stride, dimension.src_stride};
    arguments.items *= dimension.extent;
    offsets |= static_cast<std::size_t>(dimension.dst_stride | dimension.src_stride);
  }
  const auto widest_unit = static_cast<std::size_t>(__builtin_ctzll(offsets));
  const std::size_t units = job.row_bytes >> widest_unit;
  const bool in_segments = offsets % kVectorBytes != 0 && units >= kFewestUnitsForSegments;
  arguments.row = Divisor::of(in_segments ? divide_up(job.row_bytes, kSegmentBytes) : units);
  arguments.items *= arguments.row.value;
  if (in_segments)
    launcher_.launch(segments_, blocks_for(arguments.items * kWarp), arguments);
  else
    launcher_.launch(units_[widest_unit], blocks_for(arguments.items), arguments);
}

}  // namespace everyarch::cuda
