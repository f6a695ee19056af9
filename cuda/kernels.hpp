// The kernels as the launch code sees them: an address, and one struct of arguments each. All that describes the
// work travels in the launch itself, but for the lists of long batches, which lie in the ring or in a graph's memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/jobs.hpp"
#include "everyarch.h"
#include "source_list.hpp"
#include "span.hpp"
#include "steps.hpp"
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

// Piece i is shared by the warps from first_warp[i] to before first_warp[i + 1].
struct CopyBatchArguments {
  static constexpr unsigned kCapacity = 145;
  unsigned n_pieces;
  bool call_continues;  // with another launch: see overlap.cuh
  unsigned first_warp[kCapacity + 1];
  everyarch_copy_item pieces[kCapacity];
};

// A launch hands its slots of the ring back by writing its number to each one's word.
struct RingLoan {
  unsigned *returned;
  unsigned *finished_blocks;
  unsigned n_slots;
  unsigned number;
};

// A share is what a block fetches at once, with a thread for each tile. A team of 2^team_shift threads copies a tile.
struct CopyTilesArguments {
  struct Group {
    const Tile *tiles;
    unsigned n_tiles;
    unsigned team_shift;
    unsigned first_share;
    unsigned tiles_in_share;
  };
  Group groups[kTeamSizes];
  unsigned n_groups;
  unsigned shares;
  RingLoan loan;
  bool call_continues;
};

// An item is a unit, for a thread, or a segment of a row, for a team.
struct StridedArguments {
  std::byte *dst;
  const std::byte *src;
  unsigned items;
  unsigned row_bytes;   // for segments
  unsigned team_shift;  // for segments
  unsigned n_steps;
  Step steps[kMostSteps];
};

// In pinned memory.
struct BadIndex {
  enum State : unsigned { kNone, kClaimed, kReported };
  unsigned state;
  bool of_dst;
  std::size_t position;
  std::int64_t index;
  std::uint64_t rows;
};

// An item is as in a strided copy.
struct IndexedArguments {
  IndexedJob::Side<std::byte> dst;
  IndexedJob::Side<const std::byte> src;
  std::size_t first_pair;
  unsigned items;
  Divisor items_in_row;
  unsigned index_bytes;
  unsigned row_bytes;   // for segments
  unsigned team_shift;  // for segments
  BadIndex *report;
};

// A job finds its sources in `pointers`, and before them, backwards, its destinations. All are moved to the span's
// first vector. Sources are as in source_list.hpp. The pointers follow the last job, so that few need few
// bytes. A share is an item for each thread of a block. In the deep kernels it is kDeepVectors items for each thread of
// a team, in each of several turns.
struct ReduceArguments {
  // As short as can be, since a long batch takes the host as long as its launches do.
  struct alignas(kVectorBytes) Job {
    std::size_t vectors;
    std::size_t items;
    std::size_t first_share;
    unsigned first_source;
    std::uint16_t n_srcs;
    std::uint8_t items_before_edge;  // from the last vector
    std::uint8_t head_bytes;

    [[nodiscard]] EVERYARCH_INLINE Span span() const {
      return {vectors, vectors + items_before_edge, items, head_bytes};
    }
  };
  // Where n_jobs is 0, a graph owns the list. Entry i of its directory is the job of share i << shift.
  struct Resident {
    const Job *jobs;  // and then the pointers
    const unsigned *directory;
    unsigned shift;
    unsigned code;  // for uncommon_kernel(), as is the next
    unsigned stored_bytes;
  };
  static constexpr std::size_t kPointerCapacity = 504;
  static constexpr std::size_t kPointersForJob = sizeof(Job) / sizeof(std::byte *);
  std::uint64_t flip;
  double scale;
  std::ptrdiff_t src_stride;
  std::size_t shares;
  PointerStep pointer_step;
  unsigned n_dsts;
  std::uint16_t n_jobs;
  bool averages;
  bool rescues;
  bool realigns;            // any job's sources
  std::uint8_t team_shift;  // of the deep kernels, as is the next
  std::uint8_t turns;
  union {
    Job jobs[kPointerCapacity / kPointersForJob];
    std::byte *pointers[kPointerCapacity];
    Resident resident;
  };
};

// A block takes a slab of 2^slab_shift bytes from each source, which its threads load in units of 2^unit_shift.
// Its shared memory holds kColumnRounds rounds of sources, or all if there are fewer. Skewed slabs are loaded as the
// aligned vectors around them, and so keep their misalignment there.
struct ColumnArguments {
  std::uint64_t flip;
  double scale;
  std::size_t bytes;
  const std::byte *leading;  // null, or the first term of a sum in floats, which has the result's type
  unsigned pitch;            // from one source's slab to the next in shared memory
  unsigned round_sources;
  unsigned round_bytes;
  unsigned n_srcs;
  Divisor skewed_vectors;    // around a slab
  std::uint8_t code;         // from column_code()
  std::uint8_t result_code;  // that of the result's own SUM
  std::uint8_t stored_shift;
  std::uint8_t slab_shift;
  std::uint8_t unit_shift;
  std::uint8_t first_loader;  // the threads before it only combine
  std::uint8_t n_dsts;
  bool is_skewed;
  bool is_one_array;  // so that a skewed vector may reach past a source that lies between two others
  bool averages;
  bool rescues;
  std::byte *dsts[EVERYARCH_MAX_DESTINATIONS];
  SourceList srcs;
};

// So that the kernels count in 32 bits.
inline constexpr std::size_t kMostSingleElements = std::size_t{1} << 30;

struct SinglesArguments {
  double scale;
  unsigned count;
  unsigned n_dsts;
  unsigned n_srcs;
  bool averages;
  bool rescues;
  std::byte *dsts[EVERYARCH_MAX_DESTINATIONS];
  SourceList srcs;
};

inline constexpr unsigned kPackElements = kVectorBytes / sizeof(float);
EVERYARCH_INLINE constexpr unsigned mixed_packs_for(std::size_t source_bytes) {
  return source_bytes == 1 ? kMixedPacksOfBytes : kMixedPacks;
}

// A warp takes a tile. The first tile starts before the arrays, so that all start at a line of the first destination.
struct MixedArguments {
  double scale;
  std::size_t count;
  std::size_t tiles;
  const std::byte *leading;
  unsigned elements_before;
  unsigned n_dsts;
  unsigned n_srcs;
  unsigned n_terms;
  bool has_packs;
  bool averages;
  bool rescues;
  std::byte *dsts[EVERYARCH_MAX_DESTINATIONS];
  SourceList srcs;
};

// A launch of several blocks needs device memory: a count of finished blocks, which it finds and leaves at 0,
// and from kScalarTotalsOffset a Total for each block.
inline constexpr std::size_t kScalarTotalsOffset = 128;

struct ScalarArguments {
  ScalarJob job;
  Span span;
  std::byte *workspace;
  unsigned prefetching_blocks;
  bool averages;
};

static_assert(EVERYARCH_MAX_STRIDED_SOURCES <= UINT16_MAX && kDestinationAlignment + kVectorBytes <= UINT8_MAX);
static_assert(sizeof(CopyBatchArguments) <= kMostArgumentBytes && sizeof(ReduceArguments) <= kMostArgumentBytes);
static_assert(ReduceArguments::kPointerCapacity >= ReduceArguments::kPointersForJob + EVERYARCH_MAX_DESTINATIONS +
                                                       EVERYARCH_MAX_SOURCES + kDeepSourcesInFlight);

// A kernel for few blocks has more loads in flight for each thread.
const void *copy_kernel(bool for_few_blocks);
const void *copy_batch_kernel(bool for_few_blocks);
const void *copy_tiles_kernel();
const void *segments_kernel(bool for_few_blocks);
// For units of 2^unit_shift bytes; a thread takes one, or several if neither side reaches 2 GiB from its pointer.
const void *units_kernel(std::size_t unit_shift, bool several);
const void *staged_kernel(std::size_t unit_shift);
const void *indexed_units_kernel(std::size_t unit_shift);
// With one vector for each thread.
const void *indexed_vectors_kernel();
const void *indexed_segments_kernel();
// One kernel has the code of every reduction.
const void *columns_kernel();
std::uint8_t column_code(std::size_t reduction);
// Null for a pair that means nothing.
const void *reduce_kernel(std::size_t reduction);
const void *scalar_kernel(std::size_t reduction);
// For one job with one destination and up to kSimpleSources[size] listed sources; null for all but the commonest sums.
const void *simple_reduce_kernel(std::size_t reduction, std::size_t size);
// Null for all but the commonest sums and their averages.
const void *singles_kernel(std::size_t reduction, SinglesKind kind);
// For few blocks, resident lists and destinations that differ in alignment; null for all but the commoner reductions.
const void *deep_reduce_kernel(std::size_t reduction);
// For resident lists of all the others.
const void *uncommon_kernel();
std::uint8_t uncommon_code(std::size_t reduction);

struct MixedKernel {
  everyarch_type type;
  everyarch_type dst_type;
  const void *kernel;
};
inline constexpr std::size_t kMixedPairs = 6;
std::array<MixedKernel, kMixedPairs> mixed_kernels();

}  // namespace everyarch::cuda
// NOLINTEND(modernize-avoid-c-arrays)
