// An array to one element, in an order that depends on neither its alignment nor the instruction set.
//
// The array is cut into rows, with an element for each lane of the totals. What is left over is added one by one.
#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

#include "core/scalar_result.hpp"
#include "core/totals.hpp"
#include "cpu/block.hpp"
#include "cpu/loops.hpp"
#include "cpu/substitutes.hpp"

namespace everyarch::cpu {
namespace {

template <class R>
using TotalOf = typename Totals<R>::Total;

template <class T>
struct alignas(64) Row : std::array<T, kLanes<T>> {
  std::byte *bytes() { return reinterpret_cast<std::byte *>(this->data()); }
};

template <class R>
constexpr std::size_t kRowBytes = kLanes<typename R::Wide> * sizeof(typename R::Stored);

template <class Operator, class T>
[[gnu::noinline]] T folded(Row<T> &lanes) {
#pragma GCC unroll 8
  for (std::size_t half = kLanes<T> / 2; half >= 1; half /= 2)
    for (std::size_t i = 0; i < half; ++i) lanes[i] = Operator::apply(lanes[i], lanes[half + i]);
  return lanes[0];
}

template <class R>
[[gnu::noinline]] void add_each(TotalOf<R> &total, const std::byte *src, std::size_t bytes, std::uint64_t flip = 0) {
  TotalOf<R> running = total;
  for (std::size_t at = 0; at < bytes; at += sizeof(typename R::Stored))
    Totals<R>::add(running, R::load(src + at, flip));
  total = running;
}

// Offers runs of rows to `add`, which refuses one that leaves its accumulator's range. Runs then get shorter, until
// they fit or their elements are added one by one. Returns the bytes of all rows.
template <class R, class AddRun>
std::size_t add_runs(TotalOf<R> &total, const ScalarJob &job, std::size_t shortest, std::size_t longest, AddRun add) {
  constexpr std::size_t fits_before_doubling = 8;
  const std::size_t rows = job.count / kLanes<typename R::Wide>;
  for (std::size_t done = 0, length = longest, fits = 0; done < rows;) {
    const std::byte *const src = job.src + done * kRowBytes<R>;
    const std::size_t run = std::min(length, rows - done);
    if (add(src, run)) {
      if (++fits % fits_before_doubling == 0) length = std::min(2 * length, longest);
    } else if (run > shortest) {
      length = std::max(run / 2, shortest);
      fits = 0;
      continue;
    } else {
      add_each<R>(total, src, run * kRowBytes<R>);
    }
    done += run;
  }
  return rows * kRowBytes<R>;
}

// A run is a group in the sense of totals.hpp.
template <class R>
std::size_t add_floats(TotalOf<R> &total, const ScalarJob &job, const ScalarSteps &steps) {
  constexpr std::size_t most_batches = 8;
  constexpr std::size_t folds = 6;
  static_assert(kLanes<float> == 1U << folds && kRowsInBatch + most_batches + folds <= kMostRoundingsInGroup);
  return add_runs<R>(total, job, kRowsInBatch / 2, most_batches * kRowsInBatch,
                     [&](const std::byte *src, std::size_t rows) {
                       Row<typename R::Wide> lanes;
                       lanes.fill(Sum::identity<typename R::Wide>());
                       steps.sum(lanes.bytes(), src, rows);
                       const auto sum = folded<Sum>(lanes);
                       if (Totals<R>::is_sound(sum)) Totals<R>::add(total, sum);
                       return Totals<R>::is_sound(sum);
                     });
}

// For each lane, between two times that it is brought back near 1.
constexpr std::size_t kMostFactors = 64;

[[gnu::noinline]] bool multiply_widened(ProductLanes &lanes, const std::byte *src, std::size_t rows,
                                        const ScalarSteps &steps) {
  alignas(64) std::array<std::byte, kMostFactors * kTotalsBytes> widened;
  steps.widen(widened.data(), src, rows);
  return steps.multiply(lanes, widened.data(), rows);
}

template <class R>
std::size_t multiply_floats(TotalOf<R> &total, const ScalarJob &job, const ScalarSteps &steps) {
  using Wide = typename R::Wide;
  using Part = decltype(largest_part(Wide{}));
  constexpr std::size_t width = kLanes<Wide>;
  // With one row the lanes would save nothing.
  if (job.count < 2 * width) return 0;
  ProductLanes lanes{};
  for (std::size_t i = 0; i < width; ++i) store_as(&lanes.values[i * sizeof(Part)], Part{1});
  const std::size_t done = add_runs<R>(total, job, 2, kMostFactors, [&](const std::byte *src, std::size_t rows) {
    return steps.widen != nullptr ? multiply_widened(lanes, src, rows, steps) : steps.multiply(lanes, src, rows);
  });
  // Each lane is at least 1/2 and below 2, so that their product stays in range.
  Row<Wide> values;
  for (std::size_t i = 0; i < width; ++i) {
    const auto first = load_as<Part>(&lanes.values[i * sizeof(Part)]);
    if constexpr (kIsComplex<Wide>)
      values[i] = {first, load_as<Part>(&lanes.values[(width + i) * sizeof(Part)])};
    else
      values[i] = first;
  }
  total = LongProd::apply(total, {folded<Prod>(values), lanes.exponent});
  return done;
}

template <class R>
std::size_t compare_floats(TotalOf<R> &total, const ScalarJob &job, const ScalarSteps &steps) {
  if (job.count == 0) return 0;
  std::array<std::byte, 3 * sizeof(typename R::Stored)> three;
  steps.extremes(three.data(), job.src, job.count);
  add_each<R>(total, three.data(), three.size(), job.method.flip);
  return job.count * sizeof(typename R::Stored);
}

template <class R, class Run = RunFor<R>>
std::size_t add_exactly(TotalOf<R> &total, const ScalarJob &job, Add add) {
  using Partial = typename Run::Wide;
  const std::size_t rows = job.count / kLanes<Partial>;
  const std::size_t longest = std::is_same_v<Run, R> ? rows : kLongestRun / kLanes<Partial>;
  for (std::size_t done = 0; done < rows; done += longest) {
    Row<Partial> lanes;
    lanes.fill(Run::Operator::template identity<Partial>());
    add(lanes.bytes(), {nullptr, job.src + done * kRowBytes<Run>, kRowBytes<Run>, std::min(longest, rows - done)}, 0, 0,
        job.method.flip);
    Totals<R>::add(total, static_cast<typename R::Wide>(folded<typename Run::Operator>(lanes)));
  }
  return rows * kRowBytes<Run>;
}

// For an AVG of 64-bit integers, with the element-wise one's totals.
template <class Exact>
std::size_t add_in_halves(Exact &total, const ScalarJob &job, Add add, std::uint64_t raise) {
  constexpr std::size_t width = kLanes<Exact>;
  constexpr std::size_t row_bytes = width * sizeof(std::uint64_t);
  const std::size_t rows = job.count / width;
  for (std::size_t done = 0; done < rows; done += kLongestRun / width) {
    const std::size_t run = std::min(kLongestRun / width, rows - done);
    Row<std::uint64_t> words{};
    add(words.bytes(), {nullptr, job.src + done * row_bytes, row_bytes, run}, 0, 0, 0);
    for (std::size_t i = 0; i < width; ++i) {
      const std::uint64_t highs = words[width + i];
      total += (Exact{highs} << 32U) + (words[i] - (highs << 32U)) - Exact{raise} * run;
    }
  }
  return rows * row_bytes;
}

// SUM and AVG of a format share all but their last step.
template <class R>
void finish(TotalOf<R> &total, const ScalarJob &job, std::size_t done) {
  add_each<AddFor<R>>(total, job.src + done, job.count * sizeof(typename R::Stored) - done, job.method.flip);
  store_scalar<R>(job, total);
}

template <class R>
void reduce_all(const Loops &loops, const ScalarJob &job) {
  const ScalarSteps &steps = loops.scalar[job.method.reduction];
  using Stored = typename R::Stored;
  // A SUM or PROD of integers whose result is not widened may wrap all along, in more and narrower lanes.
  if constexpr (std::is_same_v<typename R::Wide, std::uint64_t> && sizeof(Stored) < 8)
    if (!job.widens) {
      using Narrow = Reduction<Integer<Stored>, typename R::Operator>;
      auto total = Totals<Narrow>::empty();
      const Add add = loops.elementwise[job.method.reduction].add;
      return finish<Narrow>(total, job, add_exactly<Narrow, Narrow>(total, job, add));
    }
  auto total = Totals<R>::empty();
  if constexpr (kIsFloatSum<R>)
    finish<R>(total, job, add_floats<AddFor<R>>(total, job, steps));
  else if constexpr (kIsFloatProduct<R>)
    finish<R>(total, job, multiply_floats<R>(total, job, steps));
  else if constexpr (kComparesBits<R>)
    finish<R>(total, job, compare_floats<R>(total, job, steps));
  else if constexpr (kIsSplit<ElementwiseFor<R>>)
    finish<R>(total, job,
              add_in_halves(total, job, loops.elementwise[job.method.reduction].add, Block<ElementwiseFor<R>>::kRaise));
  else
    finish<R>(total, job, add_exactly<R>(total, job, steps.add));
}

constexpr auto kReduceAll = reduction_table<Shape::kScalar>([](auto r) { return &reduce_all<decltype(r)>; });

}  // namespace

void reduce_to_scalar(const Loops &loops, const ScalarJob &job) { kReduceAll[job.method.reduction](loops, job); }

}  // namespace everyarch::cpu
