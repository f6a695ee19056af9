// Each operator, once, on accumulators.
#pragma once

#include <cstdint>

#include "core/bits.hpp"

namespace everyarch {

// Integers come as unsigned, where wrapping is defined and gives the same bits.
struct Sum {
  template <class T>
  EVERYARCH_INLINE static T apply(T a, T b) {
    return a + b;
  }
};

struct Min {
  template <class T>
  EVERYARCH_INLINE static T apply(T a, T b) {
    return b < a ? b : a;
  }

  EVERYARCH_INLINE static float apply(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    // The two choices differ only for zeros and NaNs, and OR keeps both a minus sign and a NaN.
    return bit_cast<float>(bit_cast<std::uint32_t>(a < b ? a : b) | bit_cast<std::uint32_t>(b < a ? b : a));
#endif
  }
};

struct Max {
  template <class T>
  EVERYARCH_INLINE static T apply(T a, T b) {
    return a < b ? b : a;
  }

  EVERYARCH_INLINE static float apply(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    // Min of the negated values, negated.
    constexpr std::uint32_t sign = 0x80000000;
    const std::uint32_t one = bit_cast<std::uint32_t>(a > b ? a : b) ^ sign;
    const std::uint32_t other = bit_cast<std::uint32_t>(b > a ? b : a) ^ sign;
    return bit_cast<float>((one | other) ^ sign);
#endif
  }
};

}  // namespace everyarch
