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

// Sources whose loads are issued together. Two fit the 32 registers of full occupancy; four need up to
// 56, and left f32 sums at 87-95% of the copy ceiling on an H200.
inline constexpr unsigned kSourcesInFlight = 2;

// Each job of a batch gets the largest one's blocks, and the spare ones exit. This many fill any GPU.
inline constexpr unsigned kMostBlocksForBatchedJob = 2048;

// A scalar reduction's threads take this many vectors at a time, in a grid that is resident all at once.
inline constexpr unsigned kScalarVectorsInFlight = 4;
inline constexpr unsigned kScalarBlocksPerMultiprocessor = 4;

}  // namespace everyarch::cuda
