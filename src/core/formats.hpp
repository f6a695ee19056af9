// Element formats: what lies in memory, what is accumulated, and the way between the two.
#pragma once

#include <cstdint>

#include "core/bits.hpp"

namespace everyarch {

template <class T>
struct Plain {
  using Stored = T;
  using Wide = T;
  EVERYARCH_INLINE static Wide widen(Stored value) { return value; }
  EVERYARCH_INLINE static Stored narrow(Wide value) { return value; }
};

struct Bf16 {
  using Stored = std::uint16_t;
  using Wide = float;

  EVERYARCH_INLINE static Wide widen(Stored value) { return bit_cast<float>(std::uint32_t{value} << 16); }

  EVERYARCH_INLINE static Stored narrow(Wide value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    Stored rounded;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(rounded) : "f"(value));
    return rounded;
#else
    const auto bits = bit_cast<std::uint32_t>(value);
    // Rounding a NaN could carry out of it. Cutting it is safe: widening and arithmetic both leave
    // fraction bits in its upper half.
    const std::uint32_t to_nearest_even = value == value ? 0x7fff + ((bits >> 16) & 1) : 0;
    return static_cast<Stored>((bits + to_nearest_even) >> 16);
#endif
  }
};

}  // namespace everyarch
