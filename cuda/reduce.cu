#include "core/reductions.hpp"
#include "kernels.hpp"
#include "overlap.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

template <class R>
class Reducer {
 public:
  __device__ __forceinline__ Reducer(const ReduceArguments &arguments, const ReduceArguments::Job &job)
      : arguments_(arguments), job_(job) {}

  __device__ __forceinline__ void run(std::size_t block) const {
    const std::size_t item = first_item(block - job_.first_block);
    await_earlier_work(block, [&] {
      const unsigned sources = item < job_.span.vectors ? min(job_.n_srcs, kPrefetchedSources) : 0;
#pragma unroll 1
      for (unsigned i = 0; i < sources; ++i) prefetch(source(i) + item * kVectorBytes);
    });
    visit_item<sizeof(Stored)>(
        job_.span, item, [&](std::size_t vector) { reduce_vector(vector); },
        [&](std::ptrdiff_t offset) { reduce_element(offset); });
  }

 private:
  using Stored = typename R::Stored;
  using Totals = Lanes<typename R::Wide, kLanes<R>>;

  [[nodiscard]] __device__ __forceinline__ const std::byte *source(unsigned i) const {
    return arguments_.pointers[job_.first_pointer + job_.n_dsts + i * arguments_.pointer_step] +
           i * arguments_.src_stride;
  }

  template <class T>
  __device__ __forceinline__ void store(std::ptrdiff_t offset, T value) const {
    store_as(arguments_.pointers[job_.first_pointer] + offset, value);
#pragma unroll 1
    for (unsigned i = 1; i < job_.n_dsts; ++i) store_as(arguments_.pointers[job_.first_pointer + i] + offset, value);
  }

  // Loads a group of sources, of which at least the first exists, and only then combines them.
  template <bool StartsTotals>
  __device__ __forceinline__ void accumulate(Totals &totals, unsigned first, std::size_t vector) const {
    const auto exists = [&](unsigned i) { return i == 0 || first + i < job_.n_srcs; };
    Lanes<const std::byte *, kSourcesInFlight> sources;
    Lanes<VectorLoad, kSourcesInFlight> loads;
#pragma unroll
    for (unsigned i = 0; i < kSourcesInFlight; ++i) sources.lane[i] = source(first + i);
#pragma unroll
    for (unsigned i = 0; i < kSourcesInFlight; ++i)
      if (exists(i)) loads.lane[i].start(sources.lane[i], vector);
#pragma unroll
    for (unsigned i = 0; i < kSourcesInFlight; ++i) {
      if (!exists(i)) break;
      const uint4 loaded = flipped<R>(loads.lane[i].template finish<sizeof(Stored)>(), arguments_.flip);
#pragma unroll
      for (std::size_t k = 0; k < kLanes<R>; ++k) {
        const auto value = widened_lane<R>(loaded, k);
        totals.lane[k] = StartsTotals && i == 0 ? value : R::Operator::apply(totals.lane[k], value);
      }
    }
  }

  __device__ __forceinline__ void reduce_vector(std::size_t vector) const {
    Totals totals;
    accumulate<true>(totals, 0, vector);
#pragma unroll 1
    for (unsigned first = kSourcesInFlight; first < job_.n_srcs; first += kSourcesInFlight)
      accumulate<false>(totals, first, vector);

    Lanes<Stored, kLanes<R>> result;
#pragma unroll
    for (std::size_t k = 0; k < kLanes<R>; ++k)
      result.lane[k] = R::finish(totals.lane[k], job_.n_srcs, arguments_.scale);
    store(static_cast<std::ptrdiff_t>(vector * kVectorBytes), flipped<R>(bit_cast<uint4>(result), arguments_.flip));
  }

  __device__ __forceinline__ void reduce_element(std::ptrdiff_t offset) const {
    auto total = R::load(source(0) + offset, arguments_.flip);
#pragma unroll 1
    for (unsigned i = 1; i < job_.n_srcs; ++i)
      total = R::Operator::apply(total, R::load(source(i) + offset, arguments_.flip));
    store(offset, R::flipped(R::finish(total, job_.n_srcs, arguments_.scale), arguments_.flip));
  }

  const ReduceArguments &arguments_;
  const ReduceArguments::Job &job_;
};

template <class R>
__global__ void __launch_bounds__(kBlockThreads) reduce(const ReduceArguments arguments) {
#pragma unroll 1
  for (std::size_t block = blockIdx.x; block < arguments.blocks; block += gridDim.x) {
    const unsigned job = owner_of(block, arguments.n_jobs, [&](unsigned i) { return arguments.jobs[i].first_block; });
    Reducer<R>(arguments, arguments.jobs[job]).run(block);
  }
}

const void *reduce_kernel(std::size_t reduction) {
  static const auto kernels =
      reduction_table<Shape::kElementwise>([](auto r) { return reinterpret_cast<const void *>(reduce<decltype(r)>); });
  return kernels[reduction];
}

}  // namespace everyarch::cuda
