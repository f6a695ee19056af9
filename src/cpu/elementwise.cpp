// One pass over all sources. Each block is read from all of them before it is written, which is what lets a
// destination be one of them.
#include <array>
#include <cstddef>
#include <cstring>

#include "cpu/loops.hpp"

namespace everyarch::cpu {
namespace {

struct alignas(64) Buffer : std::array<std::byte, kMostBlockBytes> {};

std::byte *destination(const ReduceJob &job, std::size_t i) { return static_cast<std::byte *>(job.dsts[i]); }

void reduce_blocks(const ElementwiseSteps &steps, const ReduceJob &job, const Method &method, std::size_t bytes) {
  Buffer totals;
  for (std::size_t offset = 0; offset < bytes; offset += steps.block_bytes) {
    steps.start(totals.data(), job.srcs[0] + offset, method.flip);
    steps.add(totals.data(), job.srcs, 1, offset, method.flip);
    std::byte *const result = destination(job, 0) + offset;
    steps.finish(result, totals.data(), job.srcs.count, method);
    for (std::size_t i = 1; i < job.n_dsts; ++i) std::memcpy(destination(job, i) + offset, result, steps.block_bytes);
  }
}

// Padded to a block, so that it needs no loops of its own.
void reduce_tail(const ElementwiseSteps &steps, const ReduceJob &job, const Method &method, std::size_t offset) {
  const std::size_t bytes = job.bytes - offset;
  Buffer totals;
  Buffer padded;
  std::memset(padded.data(), 0, steps.block_bytes);
  std::memcpy(padded.data(), job.srcs[0] + offset, bytes);
  steps.start(totals.data(), padded.data(), method.flip);
  for (std::size_t i = 1; i < job.srcs.count; ++i) {
    std::memcpy(padded.data(), job.srcs[i] + offset, bytes);
    steps.add(totals.data(), {nullptr, padded.data(), 0, 1}, 0, 0, method.flip);
  }
  steps.finish(padded.data(), totals.data(), job.srcs.count, method);
  for (std::size_t i = 0; i < job.n_dsts; ++i) std::memcpy(destination(job, i) + offset, padded.data(), bytes);
}

}  // namespace

void reduce_elementwise(const Loops &loops, const ReduceJob &job, const Method &method) {
  const ElementwiseSteps &steps = loops.elementwise[method.reduction];
  const std::size_t whole = job.bytes & ~(steps.block_bytes - 1);
  const bool one_call = job.n_dsts == 1 && whole != 0;
  if (one_call && job.srcs.count == 2 && steps.pair != nullptr)
    steps.pair(destination(job, 0), job.srcs[0], job.srcs[1], whole, method);
  else if (one_call && steps.fused != nullptr)
    steps.fused(destination(job, 0), job.srcs, whole, method);
  else
    reduce_blocks(steps, job, method, whole);
  if (whole != job.bytes) reduce_tail(steps, job, method, whole);
}

}  // namespace everyarch::cpu
