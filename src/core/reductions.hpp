// Which code serves each pair of type and operator. Back ends build their tables from this, and
// pairs that name the same Reduction share one loop or kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "core/formats.hpp"
#include "core/operators.hpp"
#include "everyarch.h"

namespace everyarch {

enum class Family { kSigned, kUnsigned, kFloat, kComplex };
enum class Shape { kElementwise, kScalar };

// Bits to invert in each element on its way in and out, repeated to fill 64 bits. Inverting the sign
// makes signed order unsigned, and inverting the order makes MAX a MIN and AND an OR.
constexpr std::uint64_t flip_for(Family family, std::size_t bytes, everyarch_op op) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  if (op != EVERYARCH_MIN && op != EVERYARCH_MAX) return op == EVERYARCH_BAND ? all : 0;
  const std::uint64_t signs = all / (all >> (64 - 8 * bytes)) << (8 * bytes - 1);
  if (family == Family::kFloat) return op == EVERYARCH_MAX ? signs : 0;
  return (family == Family::kSigned ? signs : 0) ^ (op == EVERYARCH_MAX ? all : 0);
}

template <class FormatType, class OperatorType>
struct Reduction {
  using Format = FormatType;
  using Operator = OperatorType;
  using Stored = typename Format::Stored;
  using Wide = typename Format::Wide;

  // A word is any whole number of elements.
  template <class Word>
  EVERYARCH_INLINE static Word flipped(Word word, std::uint64_t flip) {
    if constexpr (std::is_same_v<Operator, Min> || std::is_same_v<Operator, Or>)
      return static_cast<Word>(word ^ flip);
    else
      return word;
  }

  EVERYARCH_INLINE static Wide load(const std::byte *element, std::uint64_t flip) {
    return Format::widen(flipped(load_as<Stored>(element), flip));
  }

  // Not yet flipped back.
  EVERYARCH_INLINE static Stored finish(Wide total, std::size_t n, double scale) {
    return Format::narrow(Operator::finish(total, n, scale));
  }
};

struct Meaningless {};

template <class T>
struct IntegerType {
  using Bits = std::make_unsigned_t<T>;
  // Holds the sum of 65,535 elements.
  using Total = std::conditional_t<sizeof(T) <= 2, std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>,
                                   std::conditional_t<sizeof(T) == 4, std::int64_t, __int128_t>>;

  template <everyarch_op Op, Shape S>
  static constexpr auto reduction() {
    // A scalar result may be widened, and cutting the wide total gives the narrow one.
    using Wrapping = std::conditional_t<S == Shape::kScalar && sizeof(T) < 8, Integer<T, std::uint64_t>, Integer<Bits>>;
    using Exactly = Integer<T, std::conditional_t<S == Shape::kScalar, __int128_t, Total>>;
    if constexpr (Op == EVERYARCH_SUM)
      return Reduction<Wrapping, Sum>{};
    else if constexpr (Op == EVERYARCH_PROD)
      return Reduction<Wrapping, Prod>{};
    else if constexpr (Op == EVERYARCH_MIN || Op == EVERYARCH_MAX)
      return Reduction<Integer<Bits>, Min>{};
    else if constexpr (Op == EVERYARCH_AVG)
      return Reduction<Exactly, Avg>{};
    else if constexpr (Op == EVERYARCH_BAND || Op == EVERYARCH_BOR)
      return Reduction<Integer<Bitwise<S>>, Or>{};
    else if constexpr (Op == EVERYARCH_BXOR)
      return Reduction<Integer<Bitwise<S>>, Xor>{};
    else if constexpr (Op == EVERYARCH_LAND)
      return Reduction<Truth<Bits>, And>{};
    else if constexpr (Op == EVERYARCH_LOR)
      return Reduction<Truth<Bits>, Or>{};
    else
      return Reduction<Truth<Bits>, Xor>{};
  }

  // Element by element, bits do not care where an element ends.
  template <Shape S>
  using Bitwise =
      std::conditional_t<S == Shape::kScalar, Bits, std::conditional_t<sizeof(T) < 4, std::uint8_t, std::uint32_t>>;
};

template <Shape S>
using FloatProd = std::conditional_t<S == Shape::kScalar, ProdOfAll, Prod>;

template <class Format>
struct FloatType {
  template <everyarch_op Op, Shape S>
  static constexpr auto reduction() {
    if constexpr (Op == EVERYARCH_SUM)
      return Reduction<Format, Sum>{};
    else if constexpr (Op == EVERYARCH_PROD)
      return Reduction<Format, FloatProd<S>>{};
    else if constexpr (Op == EVERYARCH_MIN || Op == EVERYARCH_MAX)
      return Reduction<Format, Min>{};
    else if constexpr (Op == EVERYARCH_AVG)
      return Reduction<Format, Avg>{};
    else
      return Meaningless{};
  }
};

template <class Part>
struct ComplexType {
  template <everyarch_op Op, Shape S>
  static constexpr auto reduction() {
    using Whole = Unconverted<Complex<typename Part::Wide>, Complex<typename Part::Wide>>;
    // Element by element, the parts of a sum are independent.
    using Summed = std::conditional_t<S == Shape::kScalar, Whole, Part>;
    if constexpr (Op == EVERYARCH_SUM)
      return Reduction<Summed, Sum>{};
    else if constexpr (Op == EVERYARCH_PROD)
      return Reduction<Whole, FloatProd<S>>{};
    else if constexpr (Op == EVERYARCH_AVG)
      return Reduction<Summed, Avg>{};
    else
      return Meaningless{};
  }
};

// In the order of everyarch_type.
using Types =
    std::tuple<IntegerType<std::int8_t>, IntegerType<std::int16_t>, IntegerType<std::int32_t>,
               IntegerType<std::int64_t>, IntegerType<std::uint8_t>, IntegerType<std::uint16_t>,
               IntegerType<std::uint32_t>, IntegerType<std::uint64_t>, FloatType<F16>, FloatType<Bf16>, FloatType<F32>,
               FloatType<F64>, FloatType<F8E4M3>, FloatType<F8E5M2>, ComplexType<F32>, ComplexType<F64>>;

inline constexpr std::size_t kTypeCount = std::tuple_size_v<Types>;
inline constexpr std::size_t kOperatorCount = EVERYARCH_LXOR;
inline constexpr std::size_t kReductionCount = kTypeCount * kOperatorCount;

constexpr std::size_t reduction_index(everyarch_type type, everyarch_op op) {
  return static_cast<std::size_t>(type - 1) * kOperatorCount + static_cast<std::size_t>(op - 1);
}

template <Shape S, std::size_t Index>
using ReductionAt = decltype(std::tuple_element_t<Index / kOperatorCount, Types>::template reduction<
                             static_cast<everyarch_op>(Index % kOperatorCount + 1), S>());

template <Shape S, std::size_t Index, class MakeEntry>
constexpr auto table_entry(MakeEntry make_entry) {
  using R = ReductionAt<S, Index>;
  if constexpr (std::is_same_v<R, Meaningless>)
    return decltype(make_entry(Reduction<F32, Sum>{})){};
  else
    return make_entry(R{});
}

template <Shape S, class MakeEntry, std::size_t... Index>
constexpr auto reduction_table(MakeEntry make_entry, std::index_sequence<Index...> /*indices*/) {
  return std::array<decltype(table_entry<S, 0>(make_entry)), kReductionCount>{table_entry<S, Index>(make_entry)...};
}

// An array with make_entry(Reduction<...>{}) at each reduction_index(), and zero where a pair means nothing.
template <Shape S, class MakeEntry>
constexpr auto reduction_table(MakeEntry make_entry) {
  return reduction_table<S>(make_entry, std::make_index_sequence<kReductionCount>{});
}

}  // namespace everyarch
