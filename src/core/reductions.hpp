// Which code serves each pair of type and operator. Back ends build their tables from this.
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

template <class FormatType, class OperatorType>
struct Reduction {
  using Format = FormatType;
  using Operator = OperatorType;
  using Stored = typename Format::Stored;
  using Wide = typename Format::Wide;
};

template <class Enum, class DefinitionType>
struct Named {
  using Definition = DefinitionType;
  Enum value;
  const char *name;
};

// SumFormat folds signed sums into the unsigned code.
template <class FormatType, class SumFormat = FormatType>
struct Element {
  template <class Operator>
  using Format = std::conditional_t<std::is_same_v<Operator, Sum>, SumFormat, FormatType>;
};

inline constexpr std::tuple kTypes{
    Named<everyarch_type, Element<Plain<std::int32_t>, Plain<std::uint32_t>>>{EVERYARCH_I32, "i32"},
    Named<everyarch_type, Element<Bf16>>{EVERYARCH_BF16, "bf16"},
    Named<everyarch_type, Element<Plain<float>>>{EVERYARCH_F32, "f32"},
};

inline constexpr std::tuple kOperators{
    Named<everyarch_op, Sum>{EVERYARCH_SUM, "SUM"},
    Named<everyarch_op, Min>{EVERYARCH_MIN, "MIN"},
    Named<everyarch_op, Max>{EVERYARCH_MAX, "MAX"},
};

inline constexpr std::size_t kOperatorCount = std::tuple_size_v<decltype(kOperators)>;
inline constexpr std::size_t kReductionCount = std::tuple_size_v<decltype(kTypes)> * kOperatorCount;

template <std::size_t Index>
struct ReductionAt {
  using Type = typename std::tuple_element_t<Index / kOperatorCount, decltype(kTypes)>::Definition;
  using Operator = typename std::tuple_element_t<Index % kOperatorCount, decltype(kOperators)>::Definition;
  using Result = Reduction<typename Type::template Format<Operator>, Operator>;
};

template <class MakeEntry, std::size_t... Index>
constexpr auto reduction_table(MakeEntry make_entry, std::index_sequence<Index...> /*indices*/) {
  return std::array{make_entry(typename ReductionAt<Index>::Result{})...};
}

// An array with make_entry(Reduction<...>{}) at each value of ReduceJob::reduction.
template <class MakeEntry>
constexpr auto reduction_table(MakeEntry make_entry) {
  return reduction_table(make_entry, std::make_index_sequence<kReductionCount>{});
}

}  // namespace everyarch
