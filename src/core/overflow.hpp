// An element-wise AVG, or SUM with a scale, whose total overflows on the way to a result that fits.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

#include "core/bits.hpp"
#include "core/formats.hpp"
#include "core/operators.hpp"
#include "everyarch.h"

namespace everyarch {

// f16 and fp8 are so much narrower than the f32 in which they are added that no count of them overflows it.
template <class Format>
inline constexpr bool kFillsItsAccumulator =
    std::is_same_v<Format, F32> || std::is_same_v<Format, F64> || std::is_same_v<Format, Bf16>;

template <class R>
inline constexpr bool kCanBeRescued =
    std::is_base_of_v<Sum, typename R::Operator> &&kFillsItsAccumulator<typename R::Format>;

// Divided by this, the largest values of all sources have a finite sum.
inline constexpr unsigned kHeadroom = 1U << 17U;
static_assert(kHeadroom > 2 * EVERYARCH_MAX_STRIDED_SOURCES);

template <class Wide>
EVERYARCH_INLINE Wide with_headroom(Wide element) {
  return element * (Wide{1} / kHeadroom);
}

// The result for a total that counts in this unit, which is 1 or kHeadroom.
template <class R>
EVERYARCH_INLINE typename R::Wide finished_in(typename R::Wide unit, typename R::Wide total, std::size_t n,
                                              double scale) {
  const typename R::Wide result = R::Operator::finish(total, n, scale) * unit;
  // The scale itself may have overflowed f32, or been rounded up just too far.
  if constexpr (std::is_same_v<typename R::Wide, float> && std::is_same_v<typename R::Operator, Sum>)
    if (!std::isfinite(result)) return static_cast<float>(double{total} * scale * double{unit});
  return result;
}

// Operator::finish(), with the same bits wherever those are finite. element_of(i) gives the element of source i.
template <class R, class ElementOf>
EVERYARCH_INLINE typename R::Wide rescued(typename R::Wide total, std::size_t n, double scale, ElementOf element_of) {
  using Wide = typename R::Wide;
  Wide unit = 1;
  if (!std::isfinite(total)) {
    unit = kHeadroom;
    total = Sum::identity<Wide>();
    EVERYARCH_ROLLED
    for (std::size_t i = 0; i < n; ++i) total += with_headroom<Wide>(element_of(i));
  }
  return finished_in<R>(unit, total, n, scale);
}

}  // namespace everyarch
