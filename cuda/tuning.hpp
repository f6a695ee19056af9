// Every constant that was chosen for speed, with its reason.
#pragma once

namespace everyarch::cuda {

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

}  // namespace everyarch::cuda
