// An array to one element, in an order that depends on nothing but the count.
#include <algorithm>
#include <array>
#include <cstddef>

#include "core/scalar_result.hpp"
#include "cpu/block.hpp"
#include "cpu/loops.hpp"
#include "cpu/substitutes.hpp"

namespace everyarch::cpu {
namespace {

template <class R>
[[gnu::noinline]] typename R::Wide total_of_run(Add add, const std::byte *elements, std::size_t count,
                                                std::uint64_t flip) {
  using Wide = typename R::Wide;
  using B = Block<R>;
  constexpr std::size_t lanes = kLanes<Wide>;
  Wide total = R::Operator::template identity<Wide>();
  if (count >= lanes) {
    alignas(64) std::array<Wide, lanes> totals;
    totals.fill(total);
    auto *const bytes = reinterpret_cast<std::byte *>(totals.data());
    add(bytes, {nullptr, elements, B::kBytes, count / lanes}, 0, 0, flip);
    total = totals[0];
    for (std::size_t lane = 1; lane < lanes; ++lane)
      total = R::Operator::apply(total, load_as<Wide>(bytes + B::place(lane / B::kWordParts, lane % B::kWordParts)));
  }
  for (std::size_t i = count - count % lanes; i < count; ++i)
    total = R::Operator::apply(total, R::load(elements + i * sizeof(typename R::Stored), flip));
  return total;
}

// Runs are combined in pairs, as in a binary counter. One running f32 total would stop growing at 2^24.
template <class R>
void reduce_runs(const ScalarJob &job, Add add) {
  using Wide = typename R::Wide;
  std::array<Wide, 64> pending;
  pending[0] = R::Operator::template identity<Wide>();
  std::size_t depth = 0;
  for (std::size_t done = 0; done < job.count; done += kRun) {
    auto total = static_cast<Wide>(total_of_run<RunFor<R>>(add, job.src + done * sizeof(typename R::Stored),
                                                           std::min(kRun, job.count - done), job.method.flip));
    for (std::size_t runs = done / kRun; runs % 2 == 1; runs /= 2) total = R::Operator::apply(pending[--depth], total);
    pending[depth++] = total;
  }
  for (; depth > 1; --depth) pending[depth - 2] = R::Operator::apply(pending[depth - 2], pending[depth - 1]);
  store_scalar<R>(job, pending[0]);
}

constexpr auto kReduceRuns = reduction_table<Shape::kScalar>([](auto r) { return &reduce_runs<decltype(r)>; });

}  // namespace

void reduce_to_scalar(const Loops &loops, const ScalarJob &job) {
  kReduceRuns[job.method.reduction](job, loops.scalar[job.method.reduction]);
}

}  // namespace everyarch::cpu
