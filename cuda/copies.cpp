#include "copies.hpp"

#include "load.hpp"

namespace everyarch::cuda {

Copies::Copies(const Launcher &launcher)
    : launcher_(launcher),
      contiguous_(load_kernel(copy_kernel(), launcher.context())),
      batch_(load_kernel(copy_batch_kernel(), launcher.context())) {
  for (std::size_t n = 0; n < kUnitSizes; ++n) strided_[n] = load_kernel(strided_kernel(n), launcher.context());
}

void Copies::contiguous(const everyarch_copy_item &item) const {
  CopyArguments arguments{copy_span(item), static_cast<std::byte *>(item.dst),
                          static_cast<const std::byte *>(item.src)};
  launcher_.launch(contiguous_, &arguments, blocks_for(arguments.span.items));
}

void Copies::strided(const StridedJob &job) const {
  StridedArguments arguments{job.dst, job.src, 1, {}, {}, job.n_dims};
  std::size_t offsets = kVectorBytes | job.row_bytes | address(job.dst) | address(job.src);
  for (std::size_t i = 0; i < job.n_dims; ++i) {
    const Dimension &dimension = job.dims[i];
    arguments.steps[i] = {Divisor::of(dimension.extent), dimension.dst_stride, dimension.src_stride};
    arguments.items *= dimension.extent;
    offsets |= static_cast<std::size_t>(dimension.dst_stride | dimension.src_stride);
  }
  const auto widest_unit = static_cast<std::size_t>(__builtin_ctzll(offsets));
  arguments.row = Divisor::of(job.row_bytes >> widest_unit);
  arguments.items *= arguments.row.value;
  launcher_.launch(strided_[widest_unit], &arguments, blocks_for(arguments.items));
}

void Copies::batch(const everyarch_copy_item *items, std::size_t n_items) {
  // So that the blocks of a launch can be counted in 31 bits.
  constexpr std::size_t most_blocks_for_piece = INT32_MAX / CopyBatchArguments::kCapacity;
  for (std::size_t next = 0; next < n_items;) {
    unsigned n = 0;
    for (; next < n_items && n < CopyBatchArguments::kCapacity; ++next) {
      if (items[next].bytes == 0) continue;
      const std::size_t blocks = std::min(blocks_for(copy_span(items[next]).items), most_blocks_for_piece);
      arguments_.pieces[n] = items[next];
      arguments_.first_block[n + 1] = arguments_.first_block[n] + static_cast<unsigned>(blocks);
      ++n;
    }
    arguments_.n_pieces = n;
    if (n > 0) launcher_.launch(batch_, &arguments_, arguments_.first_block[n]);
  }
}

}  // namespace everyarch::cuda
