// What all kernels share: the walk over a Span, and vector loads from any address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/formats.hpp"
#include "span.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {

// Registers were tuned on Hopper, whose threads and registers 10.0 and 10.3 have too, but not 10.1.
// Elsewhere the choice is the compiler's.
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
inline constexpr bool kIsLikeHopper = true;
#else
inline constexpr bool kIsLikeHopper = false;
#endif

template <class T, std::size_t Count>
struct Lanes {
  T lane[Count];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code
};

__device__ __forceinline__ std::size_t thread_in_grid() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ __forceinline__ std::size_t threads_in_grid() { return std::size_t{gridDim.x} * blockDim.x; }

// A thread with several items takes them a warp apart, so that each access of the warp is contiguous.
template <unsigned Items, class Index>
__device__ __forceinline__ Index first_item(Index thread) {
  return Items == 1 ? thread : thread / kWarp * (kWarp * Items) + thread % kWarp;
}

__device__ __forceinline__ unsigned low_bits(const void *pointer) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer));
}

// Of a pointer that was itself read from memory, the compiler does not know this, and uses slower instructions.
template <class T>
__device__ __forceinline__ T *in_global_memory(T *pointer) {
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

// The last index from `owner` to before `end` whose part of the grid starts at or before this share.
template <class Share, class FirstShareOf>
__device__ __forceinline__ unsigned owner_of(Share share, unsigned owner, unsigned end, FirstShareOf first_share_of) {
#pragma unroll 1
  while (end - owner > 1) {
    const unsigned middle = (owner + end) / 2;
    (first_share_of(middle) <= share ? owner : end) = middle;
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

// The 16 bytes that start `shift` bytes into `low`. Selects instead of indexing, which would move the words to local
// memory. Whole words are shifted too: without that, nvcc 13.0 moves the selects up between the sources' loads.
__device__ __forceinline__ uint4 realigned(uint4 low, uint4 high, unsigned shift) {
  const bool by_two = (shift & 8) != 0;
  const unsigned a = by_two ? low.z : low.x;
  const unsigned b = by_two ? low.w : low.y;
  const unsigned c = by_two ? high.x : low.z;
  const unsigned d = by_two ? high.y : low.w;
  const unsigned e = by_two ? high.z : high.x;
  const unsigned f = by_two ? high.w : high.y;
  const bool by_one = (shift & 4) != 0;
  const uint4 words = by_one ? uint4{b, c, d, e} : uint4{a, b, c, d};
  const unsigned bits = shift * 8;  // the funnel takes it modulo 32
  return {__funnelshift_r(words.x, words.y, bits), __funnelshift_r(words.y, words.z, bits),
          __funnelshift_r(words.z, words.w, bits), __funnelshift_r(words.w, by_one ? f : e, bits)};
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

  [[nodiscard]] __device__ __forceinline__ uint4 finish() const {
    return shift_ == 0 ? low_ : realigned(low_, high_, shift_);
  }

 private:
  // Left undefined, these would stay live around the callers' loops and cost 15 registers.
  uint4 low_{};
  uint4 high_{};
  unsigned shift_{};
};

// The same for an aligned source, in less than half the registers.
class AlignedLoad {
 public:
  __device__ __forceinline__ void start(const std::byte *source, std::size_t vector) {
    loaded_ = reinterpret_cast<const uint4 *>(source)[vector];
  }
  [[nodiscard]] __device__ __forceinline__ uint4 finish() const { return loaded_; }

 private:
  uint4 loaded_{};
};

// Stores the bytes from `first` to before `end` of an aligned vector. One of the two is at an end of it.
template <std::size_t UnitBytes>
__device__ __forceinline__ void store_part(std::byte *dst, uint4 vector, unsigned first, unsigned end) {
  const auto words = bit_cast<Lanes<unsigned, 4>>(vector);
  const unsigned cut = first == 0 ? end : first;
  unsigned cut_word = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    if (first <= 4 * i && 4 * i + 4 <= end) store_as(dst + 4 * i, words.lane[i]);
    if (cut / 4 == i) cut_word = words.lane[i];
  }
  if constexpr (UnitBytes < 4) {
    using Unit = std::conditional_t<UnitBytes == 1, std::uint8_t, std::uint16_t>;
#pragma unroll
    for (unsigned i = 0; i < 4 / UnitBytes; ++i)
      if (const unsigned at = cut / 4 * 4 + i * UnitBytes; cut % 4 != 0 && first <= at && at < end)
        store_as(dst + at, part_of<Unit>(cut_word, i));
  }
}

// Stores a vector at an address that is aligned only to its units. Where the thread before has the vector before, the
// two make an aligned one. The threads at the ends of such a run store what is left.
template <std::size_t UnitBytes>
__device__ __forceinline__ void store_misaligned(std::byte *dst, uint4 vector) {
  const unsigned present = __activemask();
  const unsigned lane = threadIdx.x % kWarp;
  const auto from_before = [present](auto value) { return __shfl_up_sync(present, value, 1); };
  const auto place = reinterpret_cast<std::uintptr_t>(dst);
  const bool follows = (from_before(place) + kVectorBytes == place) & ((present << 1 >> lane & 1) != 0);
  const bool is_followed = (__ballot_sync(present, follows) >> 1 >> lane & 1) != 0;
  const uint4 before{from_before(vector.x), from_before(vector.y), from_before(vector.z), from_before(vector.w)};
  const unsigned shift = low_bits(dst) % kVectorBytes;
  if (follows) store_as(dst - shift, realigned(before, vector, kVectorBytes - shift));
  // Turned so, the vector's start lies at the end and its end at the start, where each belongs.
  const uint4 turned = realigned(vector, vector, kVectorBytes - shift);
#pragma unroll 1
  for (bool head = !follows, tail = !is_followed; head || tail; tail &= head, head = false)
    store_part<UnitBytes>(dst - shift + (head ? 0 : kVectorBytes), turned, head ? shift : 0,
                          head ? kVectorBytes : shift);
}

}  // namespace everyarch::cuda
