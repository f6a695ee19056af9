// What all kernels share: the walk over a Span, and vector loads from any address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/formats.hpp"
#include "span.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {

template <class T, std::size_t Count>
struct Lanes {
  T lane[Count];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code
};

__device__ __forceinline__ std::size_t first_item(std::size_t block) { return block * kBlockThreads + threadIdx.x; }

__device__ __forceinline__ unsigned low_bits(const void *pointer) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer));
}

// The last index below `count` whose share of the grid starts at or before the block.
template <class Block, class FirstBlockOf>
__device__ __forceinline__ unsigned owner_of(Block block, unsigned count, FirstBlockOf first_block_of) {
  unsigned owner = 0;
#pragma unroll 1
  for (unsigned end = count; end - owner > 1;) {
    const unsigned middle = (owner + end) / 2;
    (first_block_of(middle) <= block ? owner : end) = middle;
  }
  return owner;
}

// From the first vector, which is where the launch code has moved every pointer.
__device__ __forceinline__ std::ptrdiff_t edge_offset(const Span &span, std::size_t edge, std::size_t element_bytes) {
  const auto offset = static_cast<std::ptrdiff_t>(edge * element_bytes - span.head_bytes);
  return offset < 0 ? offset : offset + static_cast<std::ptrdiff_t>(span.vectors * kVectorBytes);
}

// Calls on_vector with the item's index, or on_element with its byte offset, or neither if there is no such item.
template <std::size_t ElementBytes, class OnVector, class OnElement>
__device__ __forceinline__ void visit_item(const Span &span, std::size_t item, OnVector on_vector,
                                           OnElement on_element) {
  if (item < span.vectors)
    on_vector(item);
  else if (item >= span.first_edge && item < span.items)
    on_element(edge_offset(span, item - span.first_edge, ElementBytes));
}

template <class R>
inline constexpr std::size_t kLanes = kVectorBytes / sizeof(typename R::Stored);

template <class R>
__device__ __forceinline__ uint4 flipped(uint4 vector, std::uint64_t flip) {
  return {R::flipped(vector.x, flip), R::flipped(vector.y, flip >> 32), R::flipped(vector.z, flip),
          R::flipped(vector.w, flip >> 32)};
}

template <class R>
__device__ __forceinline__ typename R::Wide widened_lane(uint4 vector, std::size_t index) {
  using Stored = typename R::Stored;
  using Word = std::conditional_t<(sizeof(Stored) < 4), unsigned, Stored>;
  constexpr std::size_t parts = kParts<Stored, Word>;
  const Word word = bit_cast<Lanes<Word, kLanes<R> / parts>>(vector).lane[index / parts];
#ifdef EVERYARCH_CONVERTS_FP8
  // Neighbours share one conversion.
  if constexpr (std::is_same_v<typename R::Format, F8E4M3>)
    return F16::widen(
        part_of<std::uint16_t>(F8E4M3::as_halves(part_of<std::uint16_t>(word, index / 2 % 2)), index % 2));
#endif
  return R::Format::widen(part_of<Stored>(word, index % parts));
}

// Loading and realigning are separate steps, so that the loads of several sources are in flight together.
class VectorLoad {
 public:
  __device__ __forceinline__ void start(const std::byte *source, std::size_t vector) {
    shift_ = low_bits(source) % kVectorBytes;
    const auto *aligned = reinterpret_cast<const uint4 *>(source - shift_) + vector;
    low_ = aligned[0];
    if (shift_ != 0) high_ = aligned[1];
  }

  // Selects instead of indexing, which would move the words to local memory.
  // Whole words are shifted too: without that, nvcc 13.0 moves the selects up between the sources' loads.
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
    const unsigned bits = shift_ * 8;  // the funnel takes it modulo 32
    return {__funnelshift_r(words.x, words.y, bits), __funnelshift_r(words.y, words.z, bits),
            __funnelshift_r(words.z, words.w, bits), __funnelshift_r(words.w, by_one ? f : e, bits)};
  }

 private:
  // Left undefined, these would stay live around the callers' loops and cost 15 registers.
  uint4 low_{};
  uint4 high_{};
  unsigned shift_{};
};

}  // namespace everyarch::cuda
