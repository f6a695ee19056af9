// Copies a short run of bytes with one warp, reading nothing outside it.
#pragma once

#include "vectors.cuh"

namespace everyarch::cuda {

// Each edge is shorter than two vectors, so the warp takes it in one turn.
template <unsigned InFlight>
__device__ __forceinline__ void copy_piece(std::byte *dst, const std::byte *src, unsigned bytes) {
  const unsigned thread = threadIdx.x % kWarp;
  const unsigned to_aligned = (0 - low_bits(dst)) % kVectorBytes;
  const unsigned shift = (low_bits(src) + to_aligned) % kVectorBytes;
  // A vector is read from `shift` bytes before it to the end of an aligned vector after it.
  const unsigned head = min(bytes, shift > to_aligned ? to_aligned + kVectorBytes : to_aligned);
  const unsigned read_after = (0 - shift) % kVectorBytes;
  const unsigned vectors = (max(bytes - head, read_after) - read_after) / kVectorBytes;
  const unsigned in_tail = head + vectors * kVectorBytes + thread;

  const std::byte head_byte = thread < head ? src[thread] : std::byte{};
  const std::byte tail_byte = in_tail < bytes ? src[in_tail] : std::byte{};
#pragma unroll 1
  for (unsigned first = thread; first < vectors; first += InFlight * kWarp) {
    Lanes<VectorLoad, InFlight> loads;
#pragma unroll
    for (unsigned i = 0; i < InFlight; ++i)
      if (first + i * kWarp < vectors) loads.lane[i].start(src + head, first + i * kWarp);
#pragma unroll
    for (unsigned i = 0; i < InFlight; ++i)
      if (first + i * kWarp < vectors)
        reinterpret_cast<uint4 *>(dst + head)[first + i * kWarp] = loads.lane[i].finish();
  }
  if (thread < head) dst[thread] = head_byte;
  if (in_tail < bytes) dst[in_tail] = tail_byte;
}

}  // namespace everyarch::cuda
