// Every constant that was chosen for speed, with its reason.
#pragma once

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

// Sources whose loads are issued together. Two fit the 32 registers of full occupancy; four need up to
// 56, and left f32 sums at 87-95% of the copy ceiling on an H200.
inline constexpr unsigned kSourcesInFlight = 2;

// A grid's first blocks can start early, and prefetch while they wait. In later blocks that costs 1.6% on an H200.
inline constexpr unsigned kPrefetchingBlocksPerMultiprocessor = 4;
inline constexpr unsigned kPrefetchedSources = 16;

// The ring is 6 MiB. A slot holds enough that filling it takes longer than launching it, and little enough
// that the GPU works on one while the host fills the next.
inline constexpr unsigned kRingSlots = 16;
inline constexpr unsigned kRingSlotPieces = 16384;

// In the ring, a piece goes to a warp, or in tiles to blocks. A tile is long enough to pay for reading its
// descriptor from the host, and a piece of many tiles is cheaper to describe in a kernel's arguments.
inline constexpr unsigned kLargestWarpPiece = 2048;
inline constexpr unsigned kRingTileBytes = 32768;
inline constexpr unsigned kLargestRingPiece = 4 << 20;
inline constexpr unsigned kPieceVectorsInFlight = 2;

// A row of this many narrow units is faster cut into segments, each of which a warp copies in vectors.
inline constexpr unsigned kFewestUnitsForSegments = 64;
inline constexpr unsigned kSegmentBytes = kWarp * kVectorBytes * kPieceVectorsInFlight;

// A scalar reduction's threads take this many vectors at a time, in a grid that is resident all at once.
inline constexpr unsigned kScalarVectorsInFlight = 4;
inline constexpr unsigned kScalarBlocksPerMultiprocessor = 4;

}  // namespace everyarch::cuda
