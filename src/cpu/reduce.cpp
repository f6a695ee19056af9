// One pass over all sources, written so that the compiler vectorises it for each instruction set.
#if defined(__GNUC__) && !defined(__clang__)
// At -O3, g++ 12 merges turns of the loop over sources and then fails to vectorise it; at -O2 it
// turns the first source's loads into a memcpy, whose narrow stores stall the wide loads after them.
#pragma GCC optimize("no-loop-unroll-and-jam", "no-tree-loop-distribute-patterns")
#endif

#include "cpu/reduce.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/reductions.hpp"

namespace everyarch::cpu {
namespace {

template <class Word>
EVERYARCH_INLINE Word word_at(const void *source, std::size_t offset, std::size_t index) {
  Word word;
  std::memcpy(&word, static_cast<const std::byte *>(source) + offset + index * sizeof word, sizeof word);
  return word;
}

// Reduces Count words, each holding one or more elements. Reads every source before it writes, which
// is what lets dst be one of them.
template <class R, class Word, std::size_t Count>
EVERYARCH_INLINE void reduce_words(const ReduceJob &job, std::size_t offset) {
  using Stored = typename R::Stored;
  constexpr std::size_t parts = kParts<Stored, Word>;
  std::array<std::array<typename R::Wide, Count>, parts> totals;

#pragma GCC unroll 4
  for (std::size_t w = 0; w < Count; ++w) {
    const Word word = word_at<Word>(job.srcs[0], offset, w);
#pragma GCC unroll 4
    for (std::size_t part = 0; part < parts; ++part) totals[part][w] = R::Format::widen(part_of<Stored>(word, part));
  }
  for (std::size_t i = 1; i < job.n_srcs; ++i) {
    const void *source = job.srcs[i];
#pragma GCC unroll 4
    for (std::size_t w = 0; w < Count; ++w) {
      const Word word = word_at<Word>(source, offset, w);
#pragma GCC unroll 4
      for (std::size_t part = 0; part < parts; ++part)
        totals[part][w] = R::Operator::apply(totals[part][w], R::Format::widen(part_of<Stored>(word, part)));
    }
  }
#pragma GCC unroll 4
  for (std::size_t w = 0; w < Count; ++w) {
    Word word = as_part<Word>(R::Format::narrow(totals[0][w]), 0);
    if constexpr (parts > 1) {
#pragma GCC unroll 4
      for (std::size_t part = 1; part < parts; ++part) word |= as_part<Word>(R::Format::narrow(totals[part][w]), part);
    }
    std::memcpy(job.dst + offset + w * sizeof word, &word, sizeof word);
  }
}

// Narrow floats are taken a 32-bit word at a time, so that widening needs shifts and no shuffles.
// A block of accumulators fills a few vector registers.
template <class R, std::size_t BlockBytes>
EVERYARCH_INLINE void reduce_blocks(const ReduceJob job) {
  using Stored = typename R::Stored;
  using Word = std::conditional_t<(sizeof(Stored) < sizeof(typename R::Wide)), std::uint32_t, Stored>;
  const std::size_t bytes = job.count * sizeof(Stored);
  std::size_t done = 0;
  for (; bytes - done >= BlockBytes; done += BlockBytes) reduce_words<R, Word, BlockBytes / sizeof(Word)>(job, done);
  for (; done < bytes; done += sizeof(Stored)) reduce_words<R, Stored, 1>(job, done);
}

template <class R>
void reduce_portably(const ReduceJob &job) {
  reduce_blocks<R, 64>(job);
}

#ifdef __x86_64__
template <class R>
[[gnu::target("avx2")]] void reduce_with_avx2(const ReduceJob &job) {
  reduce_blocks<R, 128>(job);
}
#endif

}  // namespace

const ReduceLoop *reduce_loops_for_this_cpu() {
#ifdef __x86_64__
  static constexpr auto avx2 = reduction_table([](auto r) -> ReduceLoop { return reduce_with_avx2<decltype(r)>; });
  if (__builtin_cpu_supports("avx2")) return avx2.data();
#endif
  static constexpr auto portable = reduction_table([](auto r) -> ReduceLoop { return reduce_portably<decltype(r)>; });
  return portable.data();
}

}  // namespace everyarch::cpu
