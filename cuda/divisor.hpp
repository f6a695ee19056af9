// Division by a number known at launch, as a multiplication and a shift: GPUs have no integer divider.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bits.hpp"

namespace everyarch::cuda {

inline std::size_t divide_up(std::size_t whole, std::size_t part) { return (whole + part - 1) / part; }
inline std::size_t round_up(std::size_t whole, std::size_t part) { return divide_up(whole, part) * part; }

// For dividends and divisors below 2^31.
struct Divisor {
  unsigned value;
  unsigned multiplier;
  unsigned shift;

  static Divisor of(std::size_t value) {
    const unsigned shift = value == 1 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value - 1));
    const std::uint64_t excess = (std::uint64_t{1} << shift) - value;
    return {static_cast<unsigned>(value), static_cast<unsigned>((excess << 32) / value + 1), shift};
  }

  [[nodiscard]] EVERYARCH_INLINE unsigned quotient(unsigned index) const {
#ifdef __CUDA_ARCH__
    return (__umulhi(multiplier, index) + index) >> shift;
#else
    return (static_cast<unsigned>(std::uint64_t{multiplier} * index >> 32) + index) >> shift;
#endif
  }

  // Divides the index and returns the remainder.
  EVERYARCH_INLINE unsigned split(unsigned &index) const {
    const unsigned whole = index;
    index = quotient(whole);
    return whole - index * value;
  }
};

}  // namespace everyarch::cuda
