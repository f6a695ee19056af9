// The exact AVG of 64-bit integers, with neither 128-bit sums nor integer division, which vector units lack.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/formats.hpp"
#include "cpu/block.hpp"

namespace everyarch::cpu {

// A total is two words: the wrapped sum, and the sum of the high halves. Signed elements are raised by 2^63 first.
template <class T>
struct SplitInteger : Integer<T, __int128_t> {};

template <class R>
inline constexpr bool kIsSplit = std::is_same_v<typename R::Format, SplitInteger<std::int64_t>> ||
                                 std::is_same_v<typename R::Format, SplitInteger<std::uint64_t>>;

template <class T, class Operator, std::size_t Lanes>
struct Block<Reduction<SplitInteger<T>, Operator>, Lanes> {
  using Word = std::uint64_t;
  static constexpr std::size_t kBytes = Lanes * sizeof(Word);
  static constexpr std::size_t kTotalsBytes = 2 * kBytes;
  static constexpr Word kRaise = std::is_signed_v<T> ? Word{1} << 63U : 0;
  // A number of less than 2^51 that is added to this is rounded to a whole one, and lies in the low bits.
  static constexpr double kWhole = 0x1.8p52;

  EVERYARCH_INLINE static double as_double(Word small) {
    return bit_cast<double>(bit_cast<Word>(kWhole) + small) - kWhole;
  }

  EVERYARCH_INLINE static void start(std::byte *totals, const std::byte *src, std::uint64_t /*flip*/) {
    EVERYARCH_UNROLLED
    for (std::size_t at = 0; at < kBytes; at += sizeof(Word)) {
      const Word element = load_as<Word>(src + at) ^ kRaise;
      store_as(totals + at, element);
      store_as(totals + kBytes + at, element >> 32U);
    }
  }

  EVERYARCH_INLINE static void add(std::byte *totals, const std::byte *src, std::uint64_t /*flip*/) {
    EVERYARCH_UNROLLED
    for (std::size_t at = 0; at < kBytes; at += sizeof(Word)) {
      const Word element = load_as<Word>(src + at) ^ kRaise;
      store_as(totals + at, load_as<Word>(totals + at) + element);
      store_as(totals + kBytes + at, load_as<Word>(totals + kBytes + at) + (element >> 32U));
    }
  }

  // Long division in two digits of 32 bits. With n below 2^16, each number here is below 2^50, and so exact.
  // A digit may be one too large: the next digit, or the last remainder's sign, makes up for that.
  EVERYARCH_INLINE static void finish(std::byte *dst, const std::byte *totals, std::size_t n, double /*scale*/,
                                      std::uint64_t /*flip*/) {
    const auto divisor = static_cast<double>(n);
    const double reciprocal = 1 / divisor;
    std::array<Word, Lanes> quotients;
    std::array<double, Lanes> rests;
    // In three loops, because the processor cannot overlap turns that are longer chains.
    for (std::size_t i = 0; i < Lanes; ++i) {
      const Word highs = load_as<Word>(totals + kBytes + i * sizeof(Word));
      const Word lows = load_as<Word>(totals + i * sizeof(Word)) - (highs << 32U);
      const double digit = as_double(highs) * reciprocal + kWhole;
      quotients[i] = bit_cast<Word>(digit) << 32U;
      rests[i] = (as_double(highs) - (digit - kWhole) * divisor) * 0x1p32 + as_double(lows);
    }
    for (std::size_t i = 0; i < Lanes; ++i) {
      const double digit = rests[i] * reciprocal + kWhole;
      quotients[i] += bit_cast<Word>(digit);
      rests[i] -= (digit - kWhole) * divisor;
    }
    for (std::size_t i = 0; i < Lanes; ++i) {
      const Word nearest = quotients[i] + (kRaise - bit_cast<Word>(kWhole));
      const Word rest = bit_cast<Word>(rests[i] + kWhole) - bit_cast<Word>(kWhole);
      const Word floor = nearest - (rest >> 63U);
      // Toward zero: one more where it is negative and something remains.
      store_as(dst + i * sizeof(Word), floor + ((floor & kRaise & (rest | (0 - rest))) >> 63U));
    }
  }
};

}  // namespace everyarch::cpu
