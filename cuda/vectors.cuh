// What all kernels share: the walk over a Span, and vector loads from any address.
#pragma once

#include <cstddef>
#include <cstdint>

#include "span.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {

// For each item that falls to this thread, calls on_vector with its index or on_element with its byte
// offset. Both count from the first vector, where the launch code has moved every pointer.
template <std::size_t ElementBytes, class OnVector, class OnElement>
__device__ __forceinline__ void for_each_item(const Span &span, OnVector on_vector, OnElement on_element) {
  const std::size_t threads = std::size_t{gridDim.x} * kBlockThreads;
#pragma unroll 1
  for (std::size_t item = std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x; item < span.items; item += threads) {
    if (item < span.vectors) {
      on_vector(item);
    } else if (item >= span.first_edge) {
      const auto offset = static_cast<std::ptrdiff_t>((item - span.first_edge) * ElementBytes - span.head_bytes);
      on_element(offset < 0 ? offset : offset + static_cast<std::ptrdiff_t>(span.vectors * kVectorBytes));
    }
  }
}

// Loading and realigning are separate steps, so that the loads of several sources are in flight together.
class VectorLoad {
 public:
  __device__ __forceinline__ void start(const std::byte *source, std::size_t vector) {
    shift_ = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(source) % kVectorBytes);
    const auto *aligned = reinterpret_cast<const uint4 *>(source - shift_) + vector;
    low_ = aligned[0];
    if (shift_ != 0) high_ = aligned[1];
  }

  // Selects instead of indexing, which would move the words to local memory.
  template <std::size_t ElementBytes>
  [[nodiscard]] __device__ __forceinline__ uint4 finish() const {
    if (shift_ == 0) return low_;
    const bool by_two = (shift_ & 8) != 0;
    const unsigned a = by_two ? low_.z : low_.x;
    const unsigned b = by_two ? low_.w : low_.y;
    const unsigned c = by_two ? high_.x : low_.z;
    const unsigned d = by_two ? high_.y : low_.w;
    const unsigned e = by_two ? high_.z : high_.x;
    const unsigned f = by_two ? high_.w : high_.y;
    const bool by_one = (shift_ & 4) != 0;
    const uint4 words = by_one ? uint4{b, c, d, e} : uint4{a, b, c, d};
    if constexpr (ElementBytes % 4 == 0) {
      return words;
    } else {
      const unsigned bits = shift_ * 8;  // the funnel takes it modulo 32
      return {__funnelshift_r(words.x, words.y, bits), __funnelshift_r(words.y, words.z, bits),
              __funnelshift_r(words.z, words.w, bits), __funnelshift_r(words.w, by_one ? f : e, bits)};
    }
  }

 private:
  // Left undefined, these would stay live around the callers' loops and cost 15 registers.
  uint4 low_{};
  uint4 high_{};
  unsigned shift_{};
};

}  // namespace everyarch::cuda
