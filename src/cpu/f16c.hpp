// Blocks of f16 by x86's conversion instructions, which neither g++ 12 nor clang++ 14 vectorises by itself.
#pragma once

#include <immintrin.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/block.hpp"

#define EVERYARCH_F16C [[gnu::target("avx2,f16c")]] EVERYARCH_INLINE

namespace everyarch::cpu {

// Leaves the arithmetic to the steps of f32.
template <class R>
struct F16cBlock {
  static constexpr std::size_t kBytes = Block<R>::kBytes;
  // Two vectors: g++ 12 would unroll the eight lanes of one before it vectorises them.
  static constexpr std::size_t kStep = 2 * sizeof(__m128i);
  using Floats = Block<Reduction<F32, typename R::Operator>, kStep / 2>;
  using Widened = std::array<std::byte, Floats::kBytes>;

  EVERYARCH_F16C static __m128i flipped(__m128i halves, std::uint64_t flip) {
    const std::uint64_t mask = R::flipped(std::uint64_t{0}, flip);
    return halves ^ _mm_set1_epi64x(static_cast<long long>(mask));
  }

  EVERYARCH_F16C static void widen(std::byte *floats, const std::byte *src, std::uint64_t flip) {
#pragma GCC unroll 2
    for (std::size_t at = 0; at < kStep; at += sizeof(__m128i)) {
      const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i *>(src + at));
      _mm256_storeu_ps(reinterpret_cast<float *>(floats + 2 * at), _mm256_cvtph_ps(flipped(halves, flip)));
    }
  }

  EVERYARCH_F16C static void narrow(std::byte *dst, const std::byte *floats, std::uint64_t flip) {
#pragma GCC unroll 2
    for (std::size_t at = 0; at < kStep; at += sizeof(__m128i)) {
      const __m256 wide = _mm256_loadu_ps(reinterpret_cast<const float *>(floats + 2 * at));
      _mm_storeu_si128(reinterpret_cast<__m128i *>(dst + at),
                       flipped(_mm256_cvtps_ph(wide, _MM_FROUND_TO_NEAREST_INT), flip));
    }
  }

  EVERYARCH_F16C static void start(std::byte *totals, const std::byte *src, std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) widen(totals + 2 * at, src + at, flip);
  }

  EVERYARCH_F16C static void add(std::byte *totals, const std::byte *src, std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened next;
      widen(next.data(), src + at, flip);
      Floats::add(totals + 2 * at, next.data(), 0);
    }
  }

  EVERYARCH_F16C static void finish(std::byte *dst, const std::byte *totals, std::size_t n, double scale,
                                    std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened result;
      Floats::finish(result.data(), totals + 2 * at, n, scale, 0);
      narrow(dst + at, result.data(), flip);
    }
  }

  EVERYARCH_F16C static void pair(std::byte *dst, const std::byte *a, const std::byte *b, double scale,
                                  std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened left;
      Widened right;
      widen(left.data(), a + at, flip);
      widen(right.data(), b + at, flip);
      Floats::pair(left.data(), left.data(), right.data(), scale, 0);
      narrow(dst + at, left.data(), flip);
    }
  }
};

}  // namespace everyarch::cpu
