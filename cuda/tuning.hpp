// Every constant that was chosen for speed, with its reason.
#pragma once

#include <array>

namespace everyarch::cuda {

inline constexpr unsigned kWarp = 32;

// The widest access that every architecture has.
inline constexpr unsigned kVectorBytes = 16;

// Vectors start at a cache line of the destination, so that a warp writes whole lines. Against 16, this
// gains 0.8% on an H200 when the source is misaligned.
inline constexpr unsigned kDestinationAlignment = 128;

// With one vector a thread, a flat grid of such blocks keeps memory busier than a persistent one.
inline constexpr unsigned kBlockThreads = 256;
inline constexpr unsigned kBlockWarps = kBlockThreads / kWarp;

// Short work takes smaller blocks, so that it has the bandwidth of more multiprocessors.
inline constexpr unsigned kFewestBlockThreads = 64;

// Under a limit on blocks, speed is a matter of the loads that each has in flight. With one vector a thread, the
// largest block copies 65 GB/s on an H200, and with four 95. Prefetching in their place gave 73.
inline constexpr unsigned kMostBlockThreads = 1024;
inline constexpr unsigned kFewBlocksVectorsInFlight = 4;

// A grid's first blocks can start early, and prefetch while they wait. In later blocks that costs 1.6% on an H200.
inline constexpr unsigned kPrefetchingBlocksPerMultiprocessor = 4;
inline constexpr unsigned kPrefetchedSources = 16;

// Memory that destroyed graphs have given back is kept up to this size, because allocating slows a capture.
// The driver rounds smaller blocks up in any case.
inline constexpr unsigned kGraphReserveBytes = 2 << 20;
inline constexpr unsigned kSmallestGraphBlockBytes = 512;

// ---- Batches of copies

// The ring is 14 MiB. It holds 448 batches, or one of 917,504 pieces, which the host then reads only once.
inline constexpr unsigned kRingSlots = 448;
inline constexpr unsigned kRingSlotTiles = 2048;

// Writing this many tiles takes longer than launching them, and the GPU works on them while the host writes the next.
inline constexpr unsigned kRingLaunchTiles = 16384;

// A tile takes the GPU longer to copy than the host to describe, and its warp only a few rounds of loads.
// A piece of very many tiles is cheaper to describe in a kernel's arguments.
inline constexpr unsigned kTileBytes = 8192;
inline constexpr unsigned kTileVectorsInFlight = 4;
inline constexpr unsigned kLargestRingPiece = 4 << 20;

// So many warps of the tiles' kernel are resident. Where half of them have a piece, tiles are longer. Where all
// have, a team takes several, because a block's read across the bus takes longer than a short copy.
inline constexpr unsigned kTileWarpsPerMultiprocessor = 32;
inline constexpr unsigned kLongTileBytes = 16384;
inline constexpr unsigned kMostTilesForTeam = 4;

// Four threads write whole sectors.
inline constexpr unsigned kSmallestTeamShift = 2;

// A graph's list is in the GPU's own memory. Its tiles are one turn of a warp, unless each warp would get very many.
inline constexpr unsigned kShortestGraphTileBytes = kWarp * kTileVectorsInFlight * kVectorBytes;
inline constexpr unsigned kGraphTilesForWarp = 16;
inline constexpr unsigned kMostGraphTilesForTeam = 2;

// The host checks a batch in runs of this many items, so that one with long pieces is soon found out.
inline constexpr unsigned kSurveyedRun = 64;

// Before each run it prefetches the one this many items ahead, which takes a fifth off a list that is not in the
// cache of a Xeon.
inline constexpr unsigned kPrefetchedItemsAhead = 256;
inline constexpr unsigned kHostLineBytes = 64;

// ---- Strided copies

// A misaligned row this long is faster cut into segments, each of which a team copies in vectors. Six blocks of that
// kernel on a multiprocessor are 7% faster than five on an H100.
inline constexpr unsigned kLongRowBytes = 384;
inline constexpr unsigned kLongRowForFewBlocksBytes = 128;
inline constexpr unsigned kSegmentVectorsInFlight = 2;
inline constexpr unsigned kSegmentResidentBlocks = 6;

// Threads that copy single units take several: twice as fast for bytes. But not unless there are this many for each
// thread of the GPU, nor if the gaps are so wide that sectors set the pace, where it cost 7% on an H100.
inline constexpr unsigned kNarrowUnitsInFlight = 8;
inline constexpr unsigned kWideUnitsInFlight = 4;
inline constexpr unsigned kFewestUnitsForSeveral = 2;
inline constexpr unsigned kSparsestForSeveral = 6;

// Long rows gain nothing from staging. Nor do units of this width, if their rows have the second length, or if so few
// are interleaved that a warp reads whole sectors of each.
inline constexpr unsigned kWideUnitBytes = 8;
inline constexpr unsigned kLongRowOfWideUnitsBytes = 64;
inline constexpr unsigned kSectorBytes = 32;

// Staging adds a microsecond, which a transpose gains back from this many units for each thread that can work at once.
inline constexpr unsigned kFewestTransposedUnitsForThread = 2;

// A copy that keeps the source's order is staged only for units that are narrower than this, and only if it has
// several times as many as the GPU has threads. A stage that is mostly gaps is up to 3 times slower than none.
inline constexpr unsigned kWordBytes = 4;
inline constexpr unsigned kFewestStagedUnitsForThread = 8;
inline constexpr unsigned kSparsestStagedPercent = 40;

// A staged tile, and the stage that holds it with its gaps and overlaps. Eight stages fit a multiprocessor of Hopper.
// A short copy takes smaller tiles, so that every multiprocessor has several.
inline constexpr unsigned kStagedTileBytes = 16384;
inline constexpr unsigned kMostStageBytes = 27648;
inline constexpr unsigned kFewestTileBytes = 4096;
inline constexpr unsigned kStagesForMultiprocessor = 4;

// Aligned tiles of bytes are up to 5% faster on an H100 if their runs are this much longer in the source.
inline constexpr unsigned kSourceWeightForBytes = 4;

// A tile's windows start at sectors of the destination, so that no sector is written in two parts.
inline constexpr unsigned kStagedAlignment = kSectorBytes;

// Memory delivers whole sectors, so a gap of that size in the source costs nothing more to read.
inline constexpr unsigned kMostStagedGapBytes = kSectorBytes;

// Runs below the first are too short to move in vectors, and those from the second need no further dimension.
inline constexpr unsigned kShortestStagedRunBytes = 64;
inline constexpr unsigned kLongStagedRunBytes = 128;

// So many runs of the second length fit a stage. Shorter ones are better than rows that end within a sector.
inline constexpr unsigned kMostInnerRuns = 160;
inline constexpr unsigned kMostUnevenInnerRuns = 320;

// ---- Indexed copies

// A thread waits for its indices and then for its units, so it takes more of them than in other copies, unless the GPU
// has a thread for each vector. Two vectors in place of four cost 1.5% on an H100.
inline constexpr unsigned kIndexedUnitsInFlight = 4;

// Rows that are not aligned to vectors go by segments if they have this many units. At 25, units are 50% faster.
inline constexpr unsigned kFewestUnitsForIndexedSegments = 64;

// ---- Element-wise reductions

// Sources whose loads are issued together. Two fit the 32 registers of full occupancy. Where their number is known,
// four take 5% off sums of 16 MiB on an H200, and eight leave no registers for realigning.
inline constexpr unsigned kSourcesInFlight = 2;
inline constexpr unsigned kSimpleSourcesInFlight = 4;

// The most sources of each simple kernel.
inline constexpr std::array<unsigned, 3> kSimpleSources{2, 4, 8};

// Threads of a reduction on a multiprocessor with room for 2048, which sets their registers. Full occupancy is worth 7%
// on an H200, or 2% where it spills. Kernels with more bytes of totals, or four sources in flight, cannot have it.
inline constexpr unsigned kMostLightTotalsBytes = 32;
inline constexpr unsigned kLightResidentThreads = 2048;
inline constexpr unsigned kHeavyResidentThreads = 1280;

// What the 64 registers of such a block hold for a reduction: two vectors each of four aligned sources.
inline constexpr unsigned kDeepVectors = 2;
inline constexpr unsigned kDeepSourcesInFlight = 4;

// Finding its job takes a team as many instructions as two turns of work. So it takes several turns at a share, where
// that leaves enough shares for all teams to end together.
inline constexpr unsigned kMostDeepTurns = 2;
inline constexpr unsigned kMostDeepTurnsUnderLimit = 16;
inline constexpr unsigned kFewestSharesWithTurns = 4;

// A batch's job below this length is not worth aligning to a cache line.
inline constexpr unsigned kCompactJobBytes = 2048;

// A thread of a captured batch finds its job through a directory, and then searches between two entries.
inline constexpr unsigned kDirectoryEntriesForJob = 8;

// The one kernel for uncommon reductions has a quarter of the others' speed. It beats their many launches while the
// mean item has at most this many bytes for each multiprocessor.
inline constexpr unsigned kMostUncommonItemBytesPerMultiprocessor = 64;

// Where the result has another type, a thread takes this many packs of each source, or more of 1-byte elements.
inline constexpr unsigned kMixedPacks = 2;
inline constexpr unsigned kMixedPacksOfBytes = 4;

// What a thread loads at once when it sums single elements. Of seven trials on 457 shapes on an H200, these three
// come within 1% of the best of all.
struct SinglesLoad {
  unsigned elements;
  unsigned sources;
};
enum SinglesKind : unsigned char { kManySources, kShortArrays, kLongArrays };
inline constexpr std::array<SinglesLoad, 3> kSinglesLoads{{{1, 32}, {2, 8}, {4, 4}}};

// With fewer sources than this, realigning a vector of each costs no more than single elements do.
inline constexpr unsigned kFewestMisalignedSingleSources = 3;

// With more elements than this for each thread that can work at once, vectors keep memory busy, with fewer
// instructions.
inline constexpr unsigned kMostSinglesForThread = 8;

// More sources than this go by single elements only if each multiprocessor gets the following bytes of each. Shorter
// ones go by columns, which fetch a long list sooner, but are slower for misaligned sources.
inline constexpr unsigned kMostShortSingleSources = 64;
inline constexpr unsigned kMostShortListedSingleSources = 32;
inline constexpr unsigned kFewestSinglesBytesPerMultiprocessor = 1024;
inline constexpr unsigned kFewestMisalignedSinglesBytesPerMultiprocessor = 512;

// Other reductions go by columns where vectors would give too few threads to keep memory busy.
inline constexpr unsigned kFewestColumnSources = 9;
inline constexpr unsigned kMostColumnBytesPerMultiprocessor = 8192;

// Units of 1 or 2 bytes go to shared memory through registers, this many at a time.
inline constexpr unsigned kColumnUnitsInFlight = 16;

// A slab is a cache line where that leaves slabs for about all multiprocessors, and at least a vector.
inline constexpr unsigned kSlabBytes = 128;
inline constexpr unsigned kNarrowestSlabShift = 4;
inline constexpr unsigned kSlabsPercentOfMultiprocessors = 90;

// Slabs grow beyond that only where there are several for each multiprocessor.
inline constexpr unsigned kWideSlabsPercentOfMultiprocessors = 280;

// Three rounds are in flight while the fourth is combined.
inline constexpr unsigned kColumnRounds = 4;
inline constexpr unsigned kColumnRoundBytes = 16384;

// So many such blocks fit a multiprocessor of Hopper. With shorter rounds one more does, which can spare a second wave.
inline constexpr unsigned kColumnBlocksWithLongRounds = 3;
inline constexpr unsigned kShortColumnRoundBytes = 14080;

// Elements that a column's thread reads from shared memory before it waits for the first.
inline constexpr unsigned kColumnFloatSumsUnrolled = 16;
inline constexpr unsigned kColumnUnrolled = 4;

// ---- Scalar reductions

// A scalar reduction's threads take this many vectors a turn.
inline constexpr unsigned kScalarVectorsInFlight = 4;
inline constexpr unsigned kScalarTileVectors = kScalarVectorsInFlight * kBlockThreads;

// Work for this many threads takes one block, and so needs no second step.
inline constexpr unsigned kMostThreadsOfLoneBlock = 1024;

// Work that the resident threads cannot do in one turn gets this share of them, which the kernels with the most
// registers can hold too. On an H200, shares up to 100% are within 0.7% of it.
inline constexpr unsigned kScalarPercentOfResidentThreads = 50;

// Work of more turns prefetches nothing: it gains little, and prefetching the workspace costs it 1% on an H200.
inline constexpr unsigned kMostScalarTurnsToPrefetch = 4;

}  // namespace everyarch::cuda
