// The last step of a scalar reduction, on either back end.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/jobs.hpp"
#include "core/operators.hpp"

namespace everyarch {

template <class R>
EVERYARCH_INLINE void store_scalar(const ScalarJob &job, typename R::Wide total) {
  using Stored = typename R::Stored;
  using Wide = typename R::Wide;
  using Operator = typename R::Operator;
  if (std::is_same_v<Operator, Sum> && job.count == 0) total = Wide{};  // not the -0 that sums start from
  const Stored result = R::flipped(R::finish(total, job.count, 1), job.method.flip);

  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
  if (!job.widens) {
    store_as(job.dst, result);
  } else if constexpr (std::is_same_v<Wide, float>) {
    const auto bits = bit_cast<std::uint32_t>(Operator::finish(total, job.count, 1));
    store_as(job.dst, R::flipped(bits, job.method.flip & 0x80000000));
  } else if constexpr (std::is_same_v<Wide, std::uint64_t>) {
    store_as(job.dst, total);
  } else if constexpr (std::is_integral_v<Stored>) {
    store_as(job.dst, job.is_signed ? std::int64_t{static_cast<std::make_signed_t<Stored>>(result)}
                                    : static_cast<std::int64_t>(result));
  }
  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace everyarch
