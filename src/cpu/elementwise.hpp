// One pass over all sources, written so that the compiler vectorises it for each instruction set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/bits.hpp"
#include "core/jobs.hpp"

namespace everyarch::cpu {

// Narrow elements with 32-bit accumulators are taken a word at a time, so that widening needs shifts and no shuffles.
template <class R>
using WordOf = std::conditional_t<sizeof(typename R::Stored) < 4 && sizeof(typename R::Wide) == 4, std::uint32_t,
                                  typename R::Stored>;

// Reduces Count words. Reads every source before it writes, which is what lets a destination be one of them.
template <class R, class Word, std::size_t Count>
EVERYARCH_INLINE void reduce_words(const ReduceJob &job, const Method &method, std::size_t offset) {
  using Stored = typename R::Stored;
  constexpr std::size_t parts = kParts<Stored, Word>;
  std::array<std::array<typename R::Wide, Count>, parts> totals;

  const std::byte *source = job.srcs[0] + offset;
  for (std::size_t w = 0; w < Count; ++w) {
    const Word word = R::flipped(load_as<Word>(source + w * sizeof(Word)), method.flip);
#pragma GCC unroll 4
    for (std::size_t part = 0; part < parts; ++part) totals[part][w] = R::Format::widen(part_of<Stored>(word, part));
  }
  for (std::size_t i = 1; i < job.srcs.count; ++i) {
    source = job.srcs[i] + offset;
    for (std::size_t w = 0; w < Count; ++w) {
      const Word word = R::flipped(load_as<Word>(source + w * sizeof(Word)), method.flip);
#pragma GCC unroll 4
      for (std::size_t part = 0; part < parts; ++part)
        totals[part][w] = R::Operator::apply(totals[part][w], R::Format::widen(part_of<Stored>(word, part)));
    }
  }

  std::byte *const result = static_cast<std::byte *>(job.dsts[0]) + offset;
  for (std::size_t w = 0; w < Count; ++w) {
    Word word = as_part<Word>(R::finish(totals[0][w], job.srcs.count, method.scale), 0);
    if constexpr (parts > 1) {
#pragma GCC unroll 4
      for (std::size_t part = 1; part < parts; ++part)
        word |= as_part<Word>(R::finish(totals[part][w], job.srcs.count, method.scale), part);
    }
    store_as(result + w * sizeof(Word), R::flipped(word, method.flip));
  }
  for (std::size_t i = 1; i < job.n_dsts; ++i)
    std::memcpy(static_cast<std::byte *>(job.dsts[i]) + offset, result, Count * sizeof(Word));
}

// One copy serves all instruction sets.
template <class R>
[[gnu::noinline]] void reduce_singly(const ReduceJob &job, const Method &method, std::size_t done) {
  for (; done < job.bytes; done += sizeof(typename R::Stored))
    reduce_words<R, typename R::Stored, 1>(job, method, done);
}

template <class R>
EVERYARCH_INLINE void reduce_elementwise(const ReduceJob &shared_job, const Method &shared_method) {
  // Copies, so that the compiler knows that the stores change neither.
  const ReduceJob job = shared_job;
  const Method method = shared_method;
  // Short enough for the memory system to see all sources as running streams, long enough to hide the loop over them.
  constexpr std::size_t block_bytes = 256;
  std::size_t done = 0;
  for (; job.bytes - done >= block_bytes; done += block_bytes)
    reduce_words<R, WordOf<R>, block_bytes / sizeof(WordOf<R>)>(job, method, done);
  reduce_singly<R>(shared_job, shared_method, done);
}

}  // namespace everyarch::cpu
