// Planes that are dense along the inner dimension in the destination, and along the outer one in the source.
//
// All is done by riffling: interleaving the two halves of an array, as with a deck of cards. That takes the element at
// i to 2i, modulo one less than their number. So k riffles transpose a matrix of 2^k rows, whatever their length.
#include <algorithm>
#include <array>
#include <cstring>

#include "cpu/plane.hpp"
#include "cpu/vectors.hpp"

namespace everyarch::cpu {
namespace {

// Each number of channels has code of its own, and more than these would not fit the registers.
constexpr std::size_t kMostChannels = 8;

template <std::size_t Bytes>
struct Transposes {
  using V = Vector<Unsigned<Bytes>>;
  static constexpr std::size_t kLanes = sizeof(V) / Bytes;

  // For an even number of vectors.
  template <std::size_t Rows, bool Backwards, std::size_t Count>
  EVERYARCH_INLINE static void riffle(std::array<V, Count> &deck) {
    std::array<V, Count> spare;
    V *from = deck.data();
    V *to = spare.data();
#pragma GCC unroll 5
    for (std::size_t rows = 1; rows < Rows; rows *= 2) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < Count / 2; ++i)
        if constexpr (Backwards) {
          shuffle<Unzip<kLanes, 0>>(to[i], from[2 * i], from[2 * i + 1]);
          shuffle<Unzip<kLanes, 1>>(to[Count / 2 + i], from[2 * i], from[2 * i + 1]);
        } else {
          shuffle<Zip<kLanes, 0>>(to[2 * i], from[i], from[Count / 2 + i]);
          shuffle<Zip<kLanes, 1>>(to[2 * i + 1], from[i], from[Count / 2 + i]);
        }
      std::swap(from, to);
    }
    if (from == deck.data()) return;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Count; ++i) deck[i] = spare[i];
  }

  EVERYARCH_INLINE static void square(std::byte *dst, std::ptrdiff_t dst_stride, const std::byte *src,
                                      std::ptrdiff_t src_stride) {
    std::array<V, kLanes> deck;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kLanes; ++i) deck[i] = load_as<V>(src + steps(i, src_stride));
    riffle<kLanes, false>(deck);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kLanes; ++i) store_as(dst + steps(i, dst_stride), deck[i]);
  }

  // Both extents are at least kLanes. The last square of each overlaps the one before it.
  static void in_squares(std::byte *dst, const std::byte *src, const Plane &plane) {
    const Dimension inner = plane.inner;
    const Dimension outer = plane.outer;
    for (std::size_t next_j = 0; next_j < outer.extent; next_j += kLanes) {
      const std::size_t j = std::min(next_j, outer.extent - kLanes);
      for (std::size_t next_i = 0; next_i < inner.extent; next_i += kLanes) {
        const std::size_t i = std::min(next_i, inner.extent - kLanes);
        square(dst + steps(j, outer.dst_stride) + i * Bytes, outer.dst_stride,
               src + steps(i, inner.src_stride) + j * Bytes, inner.src_stride);
      }
    }
  }

  // Two vectors of each channel make an even number.
  static constexpr std::size_t kPixels = 2 * kLanes;
  template <std::size_t Channels>
  using Deck = std::array<V, 2 * Channels>;

  // From pixels that follow each other with no gap, as from HWC to CHW.
  template <std::size_t Channels>
  static void split_channels(std::byte *dst, const std::byte *src, const Plane &plane) {
    const std::size_t pixels = plane.inner.extent;
    const std::ptrdiff_t stride = plane.outer.dst_stride;
    for (std::size_t next = 0; next < pixels; next += kPixels) {
      const std::size_t at = std::min(next, pixels - kPixels) * Bytes;
      Deck<Channels> deck;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 2 * Channels; ++i) deck[i] = load_as<V>(src + at * Channels + i * sizeof(V));
      riffle<kPixels, false>(deck);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 2 * Channels; ++i)
        store_as(dst + steps(i / 2, stride) + at + i % 2 * sizeof(V), deck[i]);
    }
  }

  template <std::size_t Channels>
  static void join_channels(std::byte *dst, const std::byte *src, const Plane &plane) {
    const std::size_t pixels = plane.outer.extent;
    const std::ptrdiff_t stride = plane.inner.src_stride;
    for (std::size_t next = 0; next < pixels; next += kPixels) {
      const std::size_t at = std::min(next, pixels - kPixels) * Bytes;
      Deck<Channels> deck;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 2 * Channels; ++i)
        deck[i] = load_as<V>(src + steps(i / 2, stride) + at + i % 2 * sizeof(V));
      if constexpr ((Channels & (Channels - 1)) == 0)
        riffle<Channels, false>(deck);
      else
        riffle<kPixels, true>(deck);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < 2 * Channels; ++i) store_as(dst + at * Channels + i * sizeof(V), deck[i]);
    }
  }

  template <std::size_t Channels = 2>
  static CopyPlane for_channels(std::size_t channels, bool splits) {
    if constexpr (Channels == kLanes || Channels > kMostChannels) {
      return nullptr;
    } else {
      if (channels != Channels) return for_channels<Channels + 1>(channels, splits);
      return splits ? split_channels<Channels> : join_channels<Channels>;
    }
  }

  static CopyPlane choose(const Plane &plane) {
    const Dimension &inner = plane.inner;
    const Dimension &outer = plane.outer;
    if (std::min(inner.extent, outer.extent) >= kLanes) return in_squares;
    if (inner.extent >= kPixels && inner.src_stride == steps(outer.extent, Bytes))
      return for_channels(outer.extent, true);
    if (outer.extent >= kPixels && outer.dst_stride == steps(inner.extent, Bytes))
      return for_channels(inner.extent, false);
    return nullptr;
  }
};

}  // namespace

CopyPlane as_transpose(const Plane &plane) {
  const std::ptrdiff_t dense = steps(plane.row_bytes, 1);
  if (plane.inner.dst_stride != dense || plane.outer.src_stride != dense) return nullptr;
  switch (plane.row_bytes) {
    case 1:
      return Transposes<1>::choose(plane);
    case 2:
      return Transposes<2>::choose(plane);
    case 4:
      return Transposes<4>::choose(plane);
    default:
      return nullptr;
  }
}

}  // namespace everyarch::cpu
