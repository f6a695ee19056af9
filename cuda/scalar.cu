// An array to one element in one launch: the last block to finish combines the totals of all, in their order.
#include "core/reductions.hpp"
#include "core/scalar_result.hpp"
#include "kernels.hpp"
#include "overlap.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

template <class T>
__device__ __forceinline__ T from_lane_above(T value, unsigned distance) {
  Lanes<unsigned, (sizeof(T) + 3) / 4> words{};
  std::memcpy(&words, &value, sizeof value);
  for (unsigned &word : words.lane) word = __shfl_down_sync(~0U, word, distance);
  std::memcpy(&value, &words, sizeof value);
  return value;
}

// The result is thread 0's. Not inlined, so that kernels with the same accumulator share it.
template <class Operator, class Wide>
__device__ __noinline__ Wide total_of_block(Wide total) {
  __shared__ Lanes<Wide, kBlockWarps> warps;
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2)
    total = Operator::apply(total, from_lane_above(total, distance));
  if (threadIdx.x % kWarp == 0) warps.lane[threadIdx.x / kWarp] = total;
  __syncthreads();
  if (threadIdx.x == 0)
    for (unsigned warp = 1; warp < kBlockWarps; ++warp) total = Operator::apply(total, warps.lane[warp]);
  return total;
}

template <class R>
__device__ __forceinline__ typename R::Wide total_of_vector(uint4 vector, std::uint64_t flip) {
  vector = flipped<R>(vector, flip);
  auto total = widened_lane<R>(vector, 0);
#pragma unroll
  for (std::size_t k = 1; k < kLanes<R>; ++k) total = R::Operator::apply(total, widened_lane<R>(vector, k));
  return total;
}

template <class R>
__device__ __forceinline__ typename R::Wide total_of_thread(const ScalarArguments &arguments) {
  // Many narrow lanes keep a thread busy as it is, and would take long to compile.
  constexpr bool in_tiles = sizeof(typename R::Stored) > 1;
  const Span &span = arguments.span;
  const std::uint64_t flip = arguments.job.method.flip;
  const std::byte *const first = arguments.job.src + span.head_bytes;
  const auto *const vectors = reinterpret_cast<const uint4 *>(first);
  const std::size_t threads = std::size_t{gridDim.x} * kBlockThreads;
  auto total = R::Operator::template identity<typename R::Wide>();

  const std::size_t tiled = in_tiles ? span.vectors / kScalarTileVectors * kScalarTileVectors : 0;
  std::size_t vector = std::size_t{blockIdx.x} * kScalarTileVectors + threadIdx.x;
  const std::size_t turn = kScalarVectorsInFlight * threads;
  await_earlier_work(blockIdx.x, [&] {
    if (span.vectors > kMostScalarTurnsToPrefetch * turn) return;
#pragma unroll
    for (std::size_t i = 0; i < kScalarVectorsInFlight; ++i)
      if (vector + i * kBlockThreads < span.vectors) prefetch(vectors + vector + i * kBlockThreads);
  });
  if constexpr (in_tiles) {
#pragma unroll 1
    for (; vector < tiled; vector += turn) {
      Lanes<uint4, kScalarVectorsInFlight> loaded;
#pragma unroll
      for (std::size_t i = 0; i < kScalarVectorsInFlight; ++i) loaded.lane[i] = vectors[vector + i * kBlockThreads];
#pragma unroll
      for (const uint4 &one : loaded.lane) total = R::Operator::apply(total, total_of_vector<R>(one, flip));
    }
  }
#pragma unroll 1
  for (vector = tiled + first_item(blockIdx.x); vector < span.vectors; vector += threads)
    total = R::Operator::apply(total, total_of_vector<R>(vectors[vector], flip));
#pragma unroll 1
  for (std::size_t edge = first_item(blockIdx.x); edge < span.items - span.first_edge; edge += threads)
    total = R::Operator::apply(total, R::load(first + edge_offset(span, edge, sizeof(typename R::Stored)), flip));
  return total;
}

// Thread 0's total is in memory before the count says so. The count wraps to 0 for the next launch.
__device__ __forceinline__ bool is_last_to_finish(unsigned *finished_blocks) {
  bool last = false;
  if (threadIdx.x == 0) {
    unsigned before;
#if __CUDA_ARCH__ >= 700
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(finished_blocks), "r"(gridDim.x - 1)
                 : "memory");
#else
    __threadfence();
    before = atomicInc(finished_blocks, gridDim.x - 1);
    __threadfence();
#endif
    last = before == gridDim.x - 1;
  }
  return __syncthreads_or(last) != 0;
}

// This thread's share of the blocks' totals.
template <class Operator, class Wide>
__device__ __noinline__ Wide total_of_blocks(const Wide *totals) {
  auto total = Operator::template identity<Wide>();
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < gridDim.x; first += kScalarTileVectors) {
    Lanes<Wide, kScalarVectorsInFlight> loaded;
#pragma unroll
    for (unsigned i = 0; i < kScalarVectorsInFlight; ++i)
      loaded.lane[i] = first + i * kBlockThreads < gridDim.x ? totals[first + i * kBlockThreads]
                                                             : Operator::template identity<Wide>();
#pragma unroll
    for (const Wide &one : loaded.lane) total = Operator::apply(total, one);
  }
  return total;
}

template <class R>
__global__ void __launch_bounds__(kBlockThreads) reduce_to_scalar(const ScalarArguments arguments) {
  using Wide = typename R::Wide;
  using Operator = typename R::Operator;
  Wide total = total_of_block<Operator>(total_of_thread<R>(arguments));
  if (gridDim.x > 1) {
    auto *const totals = reinterpret_cast<Wide *>(arguments.totals);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
    if (!is_last_to_finish(arguments.finished_blocks)) return;
    total = total_of_block<Operator>(total_of_blocks<Operator>(totals));
  }
  if (threadIdx.x == 0) store_scalar<R>(arguments.job, total);
}

const void *scalar_kernel(std::size_t reduction) {
  static const auto kernels = reduction_table<Shape::kScalar>(
      [](auto r) { return reinterpret_cast<const void *>(reduce_to_scalar<decltype(r)>); });
  return kernels[reduction];
}

}  // namespace everyarch::cuda
