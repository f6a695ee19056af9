// Blocks of f16 and fp8 for AVX2, whose conversions neither g++ 12 nor clang++ 14 vectorises well by itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cpu/block.hpp"
#include "cpu/conversions.hpp"

namespace everyarch::cpu {

// Leaves the arithmetic to the steps of f32. Unless InOrder, the totals of a block may lie in any order.
template <class R, bool InOrder, std::size_t Bytes = Block<R>::kBytes>
struct ConvertedBlock {
  using Convert =
      std::conditional_t<std::is_same_v<typename R::Format, F16>, F16Vector, Fp8Vector<typename R::Format, InOrder>>;
  static constexpr std::size_t kBytes = Bytes;
  static constexpr std::size_t kStep = sizeof(__m256i);
  static constexpr std::size_t kWidening = sizeof(float) / sizeof(typename R::Stored);
  using Floats = Block<Reduction<F32, typename R::Operator>, kStep / sizeof(typename R::Stored)>;
  using Widened = std::array<std::byte, Floats::kBytes>;

  EVERYARCH_AVX2 static long long mask_of(std::uint64_t flip) {
    return static_cast<long long>(R::flipped(std::uint64_t{0}, flip));
  }

  EVERYARCH_AVX2 static void start(std::byte *totals, const std::byte *src, std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) Convert::widen(totals + kWidening * at, src + at, mask_of(flip));
  }

  EVERYARCH_AVX2 static void add(std::byte *totals, const std::byte *src, std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened next;
      Convert::widen(next.data(), src + at, mask_of(flip));
      Floats::add(totals + kWidening * at, next.data(), 0);
    }
  }

  EVERYARCH_AVX2 static void finish(std::byte *dst, const std::byte *totals, std::size_t n, double scale,
                                    std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened result;
      Floats::finish(result.data(), totals + kWidening * at, n, scale, 0);
      Convert::narrow(dst + at, result.data(), mask_of(flip));
    }
  }

  EVERYARCH_AVX2 static void pair(std::byte *dst, const std::byte *a, const std::byte *b, double scale,
                                  std::uint64_t flip) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBytes; at += kStep) {
      Widened left;
      Widened right;
      Convert::widen(left.data(), a + at, mask_of(flip));
      Convert::widen(right.data(), b + at, mask_of(flip));
      Floats::pair(left.data(), left.data(), right.data(), scale, 0);
      Convert::narrow(dst + at, left.data(), mask_of(flip));
    }
  }
};

}  // namespace everyarch::cpu
