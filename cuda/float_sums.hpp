// A floating AVG differs from the SUM of its type only in the last step. Where kernels are long, the SUM's serves both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/reductions.hpp"
#include "core/totals.hpp"

namespace everyarch::cuda {

template <class R>
using AsSum = std::conditional_t<kIsFloatSum<R>, Reduction<typename R::Format, Sum>, R>;

template <class R>
using AsAvg = Reduction<typename R::Format, Avg>;

// Those that have kernels of their own for short work.
template <class R>
inline constexpr bool kIsCommonestSum =
    std::is_same_v<R, Reduction<F32, Sum>> || std::is_same_v<R, Reduction<F16, Sum>> ||
    std::is_same_v<R, Reduction<Bf16, Sum>> || std::is_same_v<R, Reduction<Integer<std::uint8_t>, Sum>>;

inline bool averages(std::size_t reduction) { return operator_at(reduction) == EVERYARCH_AVG; }

}  // namespace everyarch::cuda
