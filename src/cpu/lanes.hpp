// Loops over the lanes of floating totals. Each gives the same bits for any width of vectors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/operators.hpp"
#include "cpu/block.hpp"
#include "cpu/loops.hpp"
#include "cpu/vectors.hpp"

namespace everyarch::cpu {

// Enough to keep memory busy for a loop that reads one array, and little enough to stay in the first cache.
EVERYARCH_INLINE void fetch_later_row(const std::byte *row, std::size_t row_bytes) {
  constexpr std::size_t distance = 2048;
#pragma GCC unroll 4
  for (std::size_t at = distance; at < distance + row_bytes; at += kLineBytes)
    __builtin_prefetch(reinterpret_cast<const void *>(address(row) + at));  // NOLINT(performance-no-int-to-ptr)
}

template <class Float, std::size_t VectorBytes>
struct Lanes {
  using Bits = BitsOf<Float>;
  using Floats = Vector<Float, VectorBytes>;
  using Words = Vector<Bits, VectorBytes>;
  static constexpr std::size_t kCount = kTotalsBytes / VectorBytes;
  static constexpr std::size_t kWidth = VectorBytes / sizeof(Float);
  using Row = std::array<Floats, kCount>;

  static constexpr unsigned kFractionBits = std::numeric_limits<Float>::digits - 1;
  static constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  static constexpr Bits kExponent = (kSign - 1) >> kFractionBits << kFractionBits;
  static constexpr Bits kOne = kExponent & kExponent >> 1U;

  // Whether any lane has one of these bits.
  EVERYARCH_INLINE static bool any(const Words &words, Bits bits) {
    constexpr std::size_t count = VectorBytes / kBaseVectorBytes;
    std::array<Vector<std::uint64_t>, count> parts;
    std::memcpy(parts.data(), &words, sizeof words);
#pragma GCC unroll 4
    for (std::size_t i = 1; i < count; ++i) parts[0] |= parts[i];
    return ((parts[0][0] | parts[0][1]) & (bits | std::uint64_t{bits} << (64 - 8 * sizeof bits))) != 0;
  }

  EVERYARCH_INLINE static void load(Row &row, const std::byte *at) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) std::memcpy(&row[i], at + i * VectorBytes, VectorBytes);
  }

  EVERYARCH_INLINE static void store(std::byte *at, const Row &row) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kCount; ++i) std::memcpy(at + i * VectorBytes, &row[i], VectorBytes);
  }

  // False if a total is not finite, and perhaps if some are nearly so.
  EVERYARCH_INLINE static bool are_surely_finite(const std::byte *totals) {
    Row row;
    load(row, totals);
    return are_surely_finite(row);
  }

  EVERYARCH_INLINE static bool are_surely_finite(const Row &row) {
    Floats all = row[0];
#pragma GCC unroll 16
    for (std::size_t i = 1; i < kCount; ++i) all += row[i];
    return !any(Words(all * 0), kExponent);
  }

  // A WhileFinite for a SUM of two. Through Block's steps, clang++ 14 would keep the totals in memory.
  EVERYARCH_INLINE static std::size_t add_pair_while_finite(std::byte *dst, const std::byte *a, const std::byte *b,
                                                            std::size_t bytes, Float scale) {
    for (std::size_t at = 0; at < bytes; at += kTotalsBytes) {
      Row sums;
      Row second;
      load(sums, a + at);
      load(second, b + at);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kCount; ++i) sums[i] = (sums[i] + second[i]) * scale;
      if (!are_surely_finite(sums)) return at;
      store(dst + at, sums);
    }
    return bytes;
  }

  // An Add for Min.
  EVERYARCH_INLINE static void take_minima(std::byte *totals, const Sources &srcs, std::size_t first,
                                           std::size_t offset, std::uint64_t flip) {
    Row least;
    load(least, totals);
    for (std::size_t source = first; source < srcs.count; ++source) {
      Row next;
      load(next, srcs[source] + offset);
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kCount; ++i) {
        const Floats a = least[i];
        const auto b = Floats(Words(next[i]) ^ static_cast<Bits>(flip));
        least[i] = Floats(Words(a < b ? a : b) | Words(b < a ? b : a));
      }
    }
    store(totals, least);
  }

  // Complex numbers are taken apart: the real parts go to the row's first half, and the imaginary ones to its second.
  template <bool IsComplex>
  EVERYARCH_INLINE static void multiply(Row &products, const Row &factors, std::size_t i) {
    if constexpr (IsComplex) {
      constexpr std::size_t group = kBaseVectorBytes / sizeof(Float);
      const std::size_t j = i + kCount / 2;
      Floats real;
      Floats imaginary;
      shuffle<Unzip<kWidth, 0, group>>(real, factors[i], factors[j]);
      shuffle<Unzip<kWidth, 1, group>>(imaginary, factors[i], factors[j]);
      const Floats next_real = products[i] * real - products[j] * imaginary;
      products[j] = products[i] * imaginary + products[j] * real;
      products[i] = next_real;
    } else {
      products[i] *= factors[i];
    }
  }

  // Its exponent is within one of the product's.
  template <bool IsComplex>
  EVERYARCH_INLINE static void measure(Words &size, const Row &products, std::size_t i) {
    size = Words(products[i]);
    if constexpr (IsComplex) size = Words(Floats(size & ~kSign) + Floats(Words(products[i + kCount / 2]) & ~kSign));
  }

  // See MultiplyRows. The range is the middle half of the exponents: there, adding a quarter sets their top bit.
  template <bool IsComplex>
  EVERYARCH_INLINE static bool multiply_rows(ProductLanes &lanes, const std::byte *src, std::size_t rows) {
    constexpr std::size_t count = IsComplex ? kCount / 2 : kCount;
    Row products;
    load(products, lanes.values.data());
    Words in_range = ~Words{};
    Words size;
    for (const std::byte *const end = src + rows * kTotalsBytes; src != end; src += kTotalsBytes) {
      fetch_later_row(src, kTotalsBytes);
      Row factors;
      load(factors, src);
      Words row_in_range = ~Words{};
#pragma GCC unroll 16
      for (std::size_t i = 0; i < count; ++i) {
        multiply<IsComplex>(products, factors, i);
        measure<IsComplex>(size, products, i);
        row_in_range &= size + kSign / 4;
      }
      in_range &= row_in_range;
    }
    if (any(~in_range, kSign / 2)) return false;

    Words exponents{};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < count; ++i) {
      measure<IsComplex>(size, products, i);
      exponents += (size & kExponent) >> kFractionBits;
      const auto reciprocal = Floats(2 * kOne - (size & kExponent));
#pragma GCC unroll 2
      for (std::size_t part = i; part < kCount; part += count) {
        const Floats near_one = products[part] * reciprocal;
        std::memcpy(&lanes.values[part * VectorBytes], &near_one, VectorBytes);
      }
    }
    Bits sum = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kWidth; ++i) sum += exponents[i];
    lanes.exponent += static_cast<std::int64_t>(sum) - std::int64_t{count * kWidth * (kOne >> kFractionBits)};
    return true;
  }
};

// See FindExtremes.
template <class Bits>
EVERYARCH_INLINE void find_extremes(std::byte *three, const std::byte *src, std::size_t count) {
  using Signed = std::make_signed_t<Bits>;
  auto least = static_cast<Bits>(~Bits{0});
  Bits most = 0;
  Signed most_signed = std::numeric_limits<Signed>::min();
  EVERYARCH_UNROLLED
  for (std::size_t i = 0; i < count; ++i) {
    const auto bits = load_as<Bits>(src + i * sizeof(Bits));
    least = bits < least ? bits : least;
    most = bits > most ? bits : most;
    most_signed = static_cast<Signed>(bits) > most_signed ? static_cast<Signed>(bits) : most_signed;
  }
  store_as(three, least);
  store_as(three + sizeof(Bits), most);
  store_as(three + 2 * sizeof(Bits), most_signed);
}

}  // namespace everyarch::cpu
