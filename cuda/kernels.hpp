// The kernels as the launch code sees them: an address, and one struct of arguments each. But for the
// ring, all that describes the work travels in the launch itself, so a captured graph refers to no list of ours.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/jobs.hpp"
#include "divisor.hpp"
#include "everyarch.h"
#include "span.hpp"
#include "tiles.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array is not for device code
namespace everyarch::cuda {

// What every toolkit and GPU allows.
inline constexpr std::size_t kMostArgumentBytes = 4096;

struct CopyArguments {
  Span span;
  std::byte *dst;
  const std::byte *src;
};

// Piece i is shared by the blocks from first_block[i] to before first_block[i + 1].
struct CopyBatchArguments {
  static constexpr unsigned kCapacity = 145;
  unsigned n_pieces;
  bool call_continues;  // with another launch: see overlap.cuh
  unsigned first_block[kCapacity + 1];
  everyarch_copy_item pieces[kCapacity];
};

struct RingSlot {
  Tile tiles[kRingSlotTiles];
  alignas(128) unsigned returned_loans;
};

struct RingLoan {
  RingSlot *slot;
  unsigned *finished_blocks;
  unsigned number;
};

struct CopyRingArguments {
  RingLoan loan;
  unsigned n_tiles;
  unsigned tiles_for_block;
  bool call_continues;
};

// An item is one unit of a row, for a thread, or one segment, for a warp.
struct StridedArguments {
  struct Step {
    Divisor extent;
    std::ptrdiff_t dst_stride;
    std::ptrdiff_t src_stride;
  };
  std::byte *dst;
  const std::byte *src;
  std::size_t items;
  std::size_t row_bytes;
  Divisor row;  // in items
  Step steps[EVERYARCH_MAX_DIMENSIONS];
  std::size_t n_steps;
};

// A job finds its destinations and then its sources in `pointers`, all moved to the span's first vector.
// Sources at a stride have only their first there. The pointers follow the last job, so that few need few bytes.
struct ReduceArguments {
  struct Job {
    Span span;
    std::size_t first_block;
    std::uint16_t first_pointer;
    std::uint16_t n_dsts;
    unsigned n_srcs;
  };
  static constexpr std::size_t kPointerCapacity = 504;
  static constexpr std::size_t kPointersForJob = sizeof(Job) / sizeof(std::byte *);
  std::uint64_t flip;
  double scale;
  std::ptrdiff_t src_stride;
  std::size_t blocks;
  unsigned pointer_step;  // 1 for a list, 0 for a stride
  unsigned n_jobs;
  bool rescues;
  union {
    Job jobs[kPointerCapacity / kPointersForJob];
    std::byte *pointers[kPointerCapacity];
  };
};

// A launch of several blocks needs device memory: a count of finished blocks, which it finds and leaves at 0,
// and from kScalarTotalsOffset a Total for each block.
inline constexpr std::size_t kScalarTotalsOffset = 128;

struct ScalarArguments {
  ScalarJob job;
  Span span;
  std::byte *workspace;
};

static_assert(sizeof(CopyBatchArguments) <= kMostArgumentBytes && sizeof(ReduceArguments) <= kMostArgumentBytes);
static_assert(ReduceArguments::kPointerCapacity >=
              ReduceArguments::kPointersForJob + EVERYARCH_MAX_DESTINATIONS + EVERYARCH_MAX_SOURCES + kSourcesInFlight);

const void *copy_kernel();
const void *copy_batch_kernel();
const void *copy_ring_kernel();
const void *segments_kernel();
// For units of 2^n bytes.
inline constexpr std::size_t kUnitSizes = 5;
const void *units_kernel(std::size_t n);
// Null for a pair that means nothing.
const void *reduce_kernel(std::size_t reduction);
const void *scalar_kernel(std::size_t reduction);
// For one job with one destination and up to 2, 4 or 8 listed sources; null for all but the commonest sums.
const void *simple_reduce_kernel(std::size_t reduction, std::size_t most_sources);

}  // namespace everyarch::cuda
// NOLINTEND(modernize-avoid-c-arrays)
