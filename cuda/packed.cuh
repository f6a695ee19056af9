// What a vector's lanes are reduced with, where that is faster than the element's own Reduction. The bits are the same.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/reductions.hpp"

namespace everyarch::cuda {

// Narrow integers stay in their words: a register for each lane would cost a quarter of the occupancy.
template <class R>
struct PackedIntegers {
  using Part = typename R::Stored;
  using Plain = typename R::Operator;
  static constexpr bool kBytes = sizeof(Part) == 1;
  using Stored = std::uint32_t;
  using Wide = std::uint32_t;

  __device__ __forceinline__ static Wide widen(Stored word) {
    if constexpr (std::is_same_v<typename R::Format, Truth<Part>>)
      return kBytes ? __vsetne4(word, 0) : __vsetne2(word, 0);
    else
      return word;
  }
  __device__ __forceinline__ static Stored narrow(Wide word) { return word; }

  struct Operator : Exact {
    __device__ __forceinline__ static Wide apply(Wide a, Wide b) {
      if constexpr (std::is_same_v<Plain, Sum>) {
        return kBytes ? __vadd4(a, b) : __vadd2(a, b);
      } else if constexpr (std::is_same_v<Plain, Min>) {
        return kBytes ? __vminu4(a, b) : __vminu2(a, b);
      } else if constexpr (std::is_same_v<Plain, Prod>) {
        // The low bits of a product depend only on the low bits of its factors.
        const Wide high = (a >> 16) * (b >> 16);
        if constexpr (!kBytes) return __byte_perm(a * b, high, 0x5410);
        return __byte_perm(__byte_perm(a * b, (a >> 8) * (b >> 8), 0x40),
                           __byte_perm(high, (a >> 24) * (b >> 24), 0x40), 0x5410);
      } else {
        return Plain::apply(a, b);
      }
    }
  };
};

// A division for each lane held these to 71% (fp8) and 93% of the ceiling on an H200. A product and one correction
// give the same bits: the residue is exact, and a sum of small floats over n is at least 1/2n of a unit from a tie.
struct SmallFloatAvg : Avg {
  __device__ __forceinline__ static float finish(float total, std::size_t n, double /*scale*/) {
    const auto divisor = static_cast<float>(static_cast<unsigned>(n));
    const float reciprocal = 1 / divisor;
    const float estimate = total * reciprocal;
    return isinf(total) ? total : fmaf(-fmaf(estimate, divisor, -total), reciprocal, estimate);
  }
};

template <class R>
EVERYARCH_INLINE auto for_vectors() {
  if constexpr (sizeof(typename R::Wide) < 4)
    return Reduction<PackedIntegers<R>, typename PackedIntegers<R>::Operator>{};
  else if constexpr (sizeof(typename R::Stored) < 4 && std::is_same_v<typename R::Wide, float> &&
                     std::is_same_v<typename R::Operator, Avg>)
    return Reduction<typename R::Format, SmallFloatAvg>{};
  else
    return R{};
}

template <class R>
using ForVectors = decltype(for_vectors<R>());

}  // namespace everyarch::cuda
