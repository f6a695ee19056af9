// An array to one element, in an order that depends on nothing but the count.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/jobs.hpp"
#include "core/scalar_result.hpp"

namespace everyarch::cpu {

inline constexpr std::size_t kScalarLanes = 64;

// The only part that is compiled for each instruction set.
template <class R>
EVERYARCH_INLINE void add_rows(typename R::Wide *__restrict totals, const std::byte *elements, std::size_t rows,
                               std::uint64_t flip) {
  for (std::size_t row = 0; row < rows; ++row)
    for (std::size_t lane = 0; lane < kScalarLanes; ++lane)
      totals[lane] = R::Operator::apply(
          totals[lane], R::load(elements + (row * kScalarLanes + lane) * sizeof(typename R::Stored), flip));
}

template <class R>
using AddRows = void (*)(typename R::Wide *, const std::byte *, std::size_t, std::uint64_t);

template <class R>
typename R::Wide total_of_run(AddRows<R> add, const std::byte *elements, std::size_t count, std::uint64_t flip) {
  using Wide = typename R::Wide;
  std::array<Wide, kScalarLanes> totals;
  totals.fill(R::Operator::template identity<Wide>());
  add(totals.data(), elements, count / kScalarLanes, flip);
  Wide total = totals[0];
#pragma GCC unroll 1
  for (std::size_t lane = 1; lane < kScalarLanes; ++lane) total = R::Operator::apply(total, totals[lane]);
#pragma GCC unroll 1
  for (std::size_t i = count - count % kScalarLanes; i < count; ++i)
    total = R::Operator::apply(total, R::load(elements + i * sizeof(typename R::Stored), flip));
  return total;
}

// Runs are combined in pairs, as in a binary counter. One running f32 total would stop growing at 2^24.
template <class R>
[[gnu::noinline]] void reduce_to_scalar(const ScalarJob &job, AddRows<R> add) {
  using Wide = typename R::Wide;
  constexpr std::size_t run = 16384;
  std::array<Wide, 64> pending;
  pending[0] = R::Operator::template identity<Wide>();
  std::size_t depth = 0;
  for (std::size_t done = 0; done < job.count; done += run) {
    Wide total = total_of_run<R>(add, job.src + done * sizeof(typename R::Stored), std::min(run, job.count - done),
                                 job.method.flip);
    for (std::size_t runs = done / run; runs % 2 == 1; runs /= 2) total = R::Operator::apply(pending[--depth], total);
    pending[depth++] = total;
  }
  for (; depth > 1; --depth) pending[depth - 2] = R::Operator::apply(pending[depth - 2], pending[depth - 1]);
  store_scalar<R>(job, pending[0]);
}

}  // namespace everyarch::cpu
