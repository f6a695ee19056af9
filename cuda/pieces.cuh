// Copies a short run of bytes with a team of threads, which is a warp or a part of one. Reads nothing outside the run.
#pragma once

#include "vectors.cuh"

namespace everyarch::cuda {

// The team's size is a power of two. Each edge is shorter than two vectors, so a whole warp takes it in one turn.
template <unsigned InFlight>
__device__ __forceinline__ void copy_piece(std::byte *dst, const std::byte *src, unsigned bytes, unsigned team) {
  const unsigned thread = threadIdx.x & (team - 1);
  const unsigned to_aligned = (0 - low_bits(dst)) % kVectorBytes;
  const unsigned shift = (low_bits(src) + to_aligned) % kVectorBytes;
  // A vector is read from `shift` bytes before it to the end of an aligned vector after it.
  const unsigned head = min(bytes, shift > to_aligned ? to_aligned + kVectorBytes : to_aligned);
  const unsigned read_after = (0 - shift) % kVectorBytes;
  const unsigned vectors = (max(bytes - head, read_after) - read_after) / kVectorBytes;
  const unsigned body = vectors * kVectorBytes;
  // From here on the head lies before the pointers.
  dst += head;
  src += head;
  const int in_head = static_cast<int>(thread - head);
  const unsigned in_tail = body + thread;
  const unsigned end = bytes - head;

  const std::byte head_byte = in_head < 0 ? src[in_head] : std::byte{};
  const std::byte tail_byte = in_tail < end ? src[in_tail] : std::byte{};
#pragma unroll 1
  for (unsigned first = thread; first < vectors; first += InFlight * team) {
    Lanes<VectorLoad, InFlight> loads;
#pragma unroll
    for (unsigned i = 0; i < InFlight; ++i)
      if (first + i * team < vectors) loads.lane[i].start(src, first + i * team);
#pragma unroll
    for (unsigned i = 0; i < InFlight; ++i)
      if (first + i * team < vectors) reinterpret_cast<uint4 *>(dst)[first + i * team] = loads.lane[i].finish();
  }
  if (in_head < 0) dst[in_head] = head_byte;
  if (in_tail < end) dst[in_tail] = tail_byte;
  if (team == kWarp) return;
#pragma unroll 1
  for (int at = in_head + static_cast<int>(team); at < 0; at += static_cast<int>(team)) dst[at] = src[at];
#pragma unroll 1
  for (unsigned at = in_tail + team; at < end; at += team) dst[at] = src[at];
}

}  // namespace everyarch::cuda
