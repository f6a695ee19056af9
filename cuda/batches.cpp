#include "batches.hpp"

namespace everyarch::cuda {
namespace {

// Cuts at multiples of the tile in the destination, and returns the end of what it wrote.
everyarch_copy_item *write_tiles(everyarch_copy_item *tiles, const everyarch_copy_item &item) {
  std::size_t bytes = kRingTileBytes - address(item.dst) % kDestinationAlignment;
  for (std::size_t done = 0; done < item.bytes; done += bytes, bytes = kRingTileBytes)
    *tiles++ = {static_cast<std::byte *>(item.dst) + done, static_cast<const std::byte *>(item.src) + done,
                std::min(bytes, item.bytes - done)};
  return tiles;
}

}  // namespace

Batches::Batches(const Launcher &launcher)
    : launcher_(launcher),
      from_arguments_(load_kernel(copy_batch_kernel(), launcher.context())),
      from_ring_(load_kernel(copy_ring_kernel(), launcher.context())),
      ring_(launcher.context().handle()) {}

void Batches::copy(const everyarch_copy_item *items, std::size_t n_items) {
  constexpr std::ptrdiff_t one_launch = CopyBatchArguments::kCapacity;
  arguments_.n_pieces = 0;
  const everyarch_copy_item *const end = items + n_items;
  // A graph would read the ring long after it has been reused.
  const bool may_use_ring = end - items > one_launch && !launcher_.capture();
  for (const everyarch_copy_item *next = items; next != end;) {
    RingSlot *const slot = may_use_ring && end - next > one_launch ? ring_.free_slot() : nullptr;
    if (slot != nullptr)
      next = launch_from(slot, next, end);
    else
      for (const auto *const stop = next + std::min(end - next, one_launch); next != stop; ++next)
        add_to_arguments(*next);
  }
  launch_from_arguments();
}

const everyarch_copy_item *Batches::launch_from(RingSlot *slot, const everyarch_copy_item *next,
                                                const everyarch_copy_item *end) {
  constexpr std::ptrdiff_t most_for_item = kLargestRingPiece / kRingTileBytes + 1;
  everyarch_copy_item *tiles_end = std::begin(slot->pieces);
  everyarch_copy_item *small = std::end(slot->pieces);
  for (; next != end && small - tiles_end >= most_for_item; ++next) {
    if (next->bytes == 0) continue;
    if (next->bytes <= kLargestWarpPiece)
      *--small = *next;
    else if (next->bytes <= kLargestRingPiece)
      tiles_end = write_tiles(tiles_end, *next);
    else
      add_to_arguments(*next);
  }
  const CopyRingArguments arguments{ring_.loan_of(slot), static_cast<unsigned>(tiles_end - std::begin(slot->pieces)),
                                    static_cast<unsigned>(std::end(slot->pieces) - small)};
  if (arguments.blocks() == 0) return next;
  launcher_.launch(from_ring_, arguments.blocks(), arguments);
  ring_.lent(slot);
  return next;
}

void Batches::add_to_arguments(const everyarch_copy_item &item) {
  // So that the blocks of a launch can be counted in 31 bits.
  constexpr std::size_t most_blocks_for_piece = INT32_MAX / CopyBatchArguments::kCapacity;
  if (item.bytes == 0) return;
  const std::size_t blocks = std::min(blocks_for(copy_span(item).items), most_blocks_for_piece);
  const unsigned n = arguments_.n_pieces++;
  arguments_.pieces[n] = item;
  arguments_.first_block[n + 1] = arguments_.first_block[n] + static_cast<unsigned>(blocks);
  if (arguments_.n_pieces == CopyBatchArguments::kCapacity) launch_from_arguments();
}

void Batches::launch_from_arguments() {
  const unsigned n = arguments_.n_pieces;
  if (n > 0) launcher_.launch(from_arguments_, arguments_.first_block[n], &arguments_, arguments_.pieces + n);
  arguments_.n_pieces = 0;
}

}  // namespace everyarch::cuda
