// Division by a number known at launch, as a multiplication and a shift: GPUs have no integer divider.
#pragma once

#include <cstdint>

#include "core/bits.hpp"

namespace everyarch::cuda {

// For dividends and divisors below 2^63.
struct Divisor {
  std::uint64_t value;
  std::uint64_t multiplier;
  unsigned shift;

  static Divisor of(std::uint64_t value) {
    const unsigned shift = value == 1 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value - 1));
    const __uint128_t excess = (std::uint64_t{1} << shift) - value;
    return {value, static_cast<std::uint64_t>((excess << 64) / value + 1), shift};
  }

  // Divides the index and returns the remainder.
  EVERYARCH_INLINE std::uint64_t split(std::uint64_t &index) const {
    const std::uint64_t quotient = (static_cast<std::uint64_t>(__uint128_t{multiplier} * index >> 64) + index) >> shift;
    const std::uint64_t remainder = index - quotient * value;
    index = quotient;
    return remainder;
  }
};

}  // namespace everyarch::cuda
