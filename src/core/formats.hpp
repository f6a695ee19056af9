// Element formats: what lies in memory, what is accumulated, and the way between the two.
// Stored is an unsigned integer for all but complex numbers.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/bits.hpp"

namespace everyarch {

template <class T, class WideType = T>
struct Integer {
  using Stored = std::make_unsigned_t<T>;
  using Wide = WideType;
  // NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): these are numbers, and the sign is meant to extend
  EVERYARCH_INLINE static Wide widen(Stored value) { return static_cast<Wide>(static_cast<T>(value)); }
  EVERYARCH_INLINE static Stored narrow(Wide value) { return static_cast<Stored>(value); }
};

template <class T>
struct Truth : Integer<T> {
  EVERYARCH_INLINE static T widen(T value) { return value != 0 ? 1 : 0; }
};

template <class T, class StoredType>
struct Unconverted {
  using Stored = StoredType;
  using Wide = T;
  EVERYARCH_INLINE static Wide widen(Stored value) { return bit_cast<Wide>(value); }
  EVERYARCH_INLINE static Stored narrow(Wide value) { return bit_cast<Stored>(value); }
};

using F32 = Unconverted<float, std::uint32_t>;
using F64 = Unconverted<double, std::uint64_t>;

template <class T>
struct Complex {
  T real;
  T imaginary;
};

struct Bf16 {
  using Stored = std::uint16_t;
  using Wide = float;

  // g++ 12 folds these shifts with those of part_of() and as_part() only if their counts are unsigned too.
  EVERYARCH_INLINE static Wide widen(Stored value) { return bit_cast<float>(std::uint32_t{value} << 16U); }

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
    return static_cast<Stored>((bits + to_nearest_even) >> 16U);
#endif
  }
};

// A float with fewer exponent bits than f32, converted without branches so that loops vectorise.
// Overflow is the code that too large a value gets, and Infinity the code that an infinite one gets.
template <class StoredType, int FractionBits, std::int32_t LargestFinite, std::int32_t Overflow, std::int32_t Infinity>
struct SmallFloat {
  using Stored = StoredType;
  using Wide = float;

  static constexpr int kSignShift = 32 - 8 * sizeof(Stored);
  static constexpr int kDropped = 23 - FractionBits;
  static constexpr std::int32_t kMagnitude = 0x7fffffff >> kSignShift;
  static constexpr std::int32_t kBias = kMagnitude >> (FractionBits + 1);
  static constexpr std::int32_t kRebias = (127 - kBias) << 23;
  // The f32 whose last bit is worth the smallest subnormal, so that adding it rounds to a multiple of that.
  static constexpr std::int32_t kSubnormalRounder = kRebias + ((kDropped + 1) << 23);

  EVERYARCH_INLINE static Wide widen(Stored value) {
    const std::int32_t code = value & kMagnitude;
    const float subnormal =
        bit_cast<float>(kSubnormalRounder + code) - bit_cast<float>(std::int32_t{kSubnormalRounder});
    const std::int32_t normal = ((code << kDropped) + kRebias) | (code > LargestFinite ? 0x7f800000 : 0);
    const std::int32_t size = code < (1 << FractionBits) ? bit_cast<std::int32_t>(subnormal) : normal;
    return bit_cast<float>(static_cast<std::uint32_t>(size) | ((std::uint32_t{value} << kSignShift) & 0x80000000));
  }

  EVERYARCH_INLINE static Stored narrow(Wide value) {
    const auto bits = bit_cast<std::uint32_t>(value);
    const auto size = static_cast<std::int32_t>(bits & 0x7fffffff);
    const std::int32_t subnormal =
        bit_cast<std::int32_t>(bit_cast<float>(size) + bit_cast<float>(std::int32_t{kSubnormalRounder})) -
        kSubnormalRounder;
    const std::int32_t normal = (size - kRebias + (1 << (kDropped - 1)) - 1 + ((size >> kDropped) & 1)) >> kDropped;
    std::int32_t code = size < kRebias + (1 << 23) ? subnormal : normal;
    // One minimum, taken last: g++ 12 would shrink any later choice to Stored, and then pack each of its masks.
    const std::int32_t limit = size < 0x7f800000 ? Overflow : size == 0x7f800000 ? Infinity : kMagnitude;
    code = code < limit ? code : limit;
    return static_cast<Stored>(static_cast<std::uint32_t>(code) | ((bits & 0x80000000) >> kSignShift));
  }
};

struct F16 : SmallFloat<std::uint16_t, 10, 0x7bff, 0x7c00, 0x7c00> {
#ifdef __CUDA_ARCH__
  __device__ __forceinline__ static Wide widen(Stored value) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(value));
    return wide;
  }
  __device__ __forceinline__ static Stored narrow(Wide value) {
    Stored rounded;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(rounded) : "f"(value));
    return rounded;
  }
#endif
};

// 8.9 has the instructions too, but they were opened to it only in CUDA 12.1.
#if defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ >= 900 || (__CUDA_ARCH__ == 890 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1201))
#define EVERYARCH_CONVERTS_FP8
#endif

struct F8E4M3 : SmallFloat<std::uint8_t, 3, 0x7e, 0x7e, 0x7e> {
#ifdef EVERYARCH_CONVERTS_FP8
  __device__ __forceinline__ static std::uint32_t as_halves(std::uint16_t pair) {
    std::uint32_t halves;
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(pair));
    return halves;
  }
  __device__ __forceinline__ static Wide widen(Stored value) {
    return F16::widen(static_cast<std::uint16_t>(as_halves(value)));
  }
  __device__ __forceinline__ static Stored narrow(Wide value) {
    std::uint16_t pair;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));
    return static_cast<Stored>(pair);
  }
#elif defined(__CUDA_ARCH__)
  // Moved under an f16's longer exponent, every finite value is 256 times too small.
  __device__ __forceinline__ static Wide widen(Stored value) {
    const auto half = static_cast<std::uint16_t>((value + (value & 0x80)) << 7);
    return F16::widen((value & 0x7f) == 0x7f ? std::uint16_t{0x7fff} : half) * 256;
  }
#endif
};

struct F8E5M2 : SmallFloat<std::uint8_t, 2, 0x7b, 0x7b, 0x7c> {
#ifdef __CUDA_ARCH__
  __device__ __forceinline__ static Wide widen(Stored value) {
    return F16::widen(static_cast<std::uint16_t>(value << 8));
  }
#endif
#ifdef EVERYARCH_CONVERTS_FP8
  __device__ __forceinline__ static Stored narrow(Wide value) {
    std::uint16_t pair;
    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(value));
    // The instruction saturates infinities too, and their code is the next one up.
    return static_cast<Stored>(pair + (isinf(value) ? 1 : 0));
  }
#endif
};

}  // namespace everyarch
