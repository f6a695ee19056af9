// The vector types of g++ and clang++, for loops that neither would vectorise well by itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/bits.hpp"

namespace everyarch::cpu {

// What every x86-64 and AArch64 has.
inline constexpr std::size_t kBaseVectorBytes = 16;
inline constexpr std::size_t kLineBytes = 64;

template <class T, std::size_t Bytes>
struct VectorOf {
  // g++ ignores the attribute on an alias of a dependent type.
  typedef T Type __attribute__((vector_size(Bytes)));
};

template <class T, std::size_t Bytes = kBaseVectorBytes>
using Vector = typename VectorOf<T, Bytes>::Type;

template <std::size_t Bytes>
using Unsigned = std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                                    std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>;

// Lane i of the result is lane Pattern::source(i) of a followed by b. Here and elsewhere, wide vectors are passed by
// reference, because the calling convention for their values depends on the instruction set.
template <class Pattern, class V, std::size_t... Lane>
EVERYARCH_INLINE void shuffle(V &result, const V &a, const V &b, std::index_sequence<Lane...> /*lanes*/) {
#ifdef __clang__
  result = __builtin_shufflevector(a, b, Pattern::source(Lane)...);
#else
  result = __builtin_shuffle(a, b, Vector<Unsigned<sizeof a[0]>, sizeof a>{Pattern::source(Lane)...});
#endif
}

template <class Pattern, class V>
EVERYARCH_INLINE void shuffle(V &result, const V &a, const V &b) {
  shuffle<Pattern>(result, a, b, std::make_index_sequence<sizeof a / sizeof a[0]>{});
}

// The lanes of a's and b's first or second half, in turns.
template <std::size_t Lanes, std::size_t Half>
struct Zip {
  static constexpr std::size_t source(std::size_t lane) { return Half * Lanes / 2 + lane / 2 + lane % 2 * Lanes; }
};

// The even or odd lanes of a, and then those of b; for each Group lanes by themselves, as x86 does it quickly.
template <std::size_t Lanes, std::size_t Parity, std::size_t Group = Lanes>
struct Unzip {
  static constexpr std::size_t source(std::size_t lane) {
    return lane / Group * Group + 2 * lane % Group + Parity + (lane % Group < Group / 2 ? 0 : Lanes);
  }
};

}  // namespace everyarch::cpu
