#include "core/overflow.hpp"
#include "core/reductions.hpp"
#include "kernels.hpp"
#include "overlap.cuh"
#include "packed.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

// A job anywhere in a launch, with any number of destinations and sources.
class AnyJob {
 public:
  static constexpr unsigned kInFlight = kSourcesInFlight;
  static constexpr unsigned kMostSources = EVERYARCH_MAX_STRIDED_SOURCES;

  __device__ __forceinline__ AnyJob(const ReduceArguments &arguments, std::size_t block)
      : arguments_(arguments), job_(arguments.jobs[index_of(arguments, block)]) {}

  [[nodiscard]] __device__ __forceinline__ const ReduceArguments::Job &job() const { return job_; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_dsts() const { return job_.n_dsts; }
  [[nodiscard]] __device__ __forceinline__ std::byte *destination(unsigned i) const {
    return arguments_.pointers[job_.first_pointer + i];
  }
  [[nodiscard]] __device__ __forceinline__ const std::byte *source(unsigned i) const {
    return destination(job_.n_dsts + i * arguments_.pointer_step) + i * arguments_.src_stride;
  }

 private:
  __device__ __forceinline__ static unsigned index_of(const ReduceArguments &arguments, std::size_t block) {
    return owner_of(block, arguments.n_jobs, [&](unsigned i) { return arguments.jobs[i].first_block; });
  }

  const ReduceArguments &arguments_;
  const ReduceArguments::Job &job_;
};

// A launch's only job, with one destination and a short list. Every address is then at
// a fixed place in the arguments, and a short launch spends most of its time finding them otherwise.
template <unsigned MostSources>
class SimpleJob {
 public:
  static constexpr unsigned kInFlight = MostSources < kSimpleSourcesInFlight ? MostSources : kSimpleSourcesInFlight;
  static constexpr unsigned kMostSources = MostSources;

  __device__ __forceinline__ SimpleJob(const ReduceArguments &arguments, std::size_t /*block*/)
      : arguments_(arguments) {}

  [[nodiscard]] __device__ __forceinline__ const ReduceArguments::Job &job() const { return arguments_.jobs[0]; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_dsts() const { return 1; }
  [[nodiscard]] __device__ __forceinline__ std::byte *destination(unsigned i) const {
    return arguments_.pointers[ReduceArguments::kPointersForJob + i];
  }
  [[nodiscard]] __device__ __forceinline__ const std::byte *source(unsigned i) const { return destination(1 + i); }

 private:
  const ReduceArguments &arguments_;
};

template <class R, class Job>
class Reducer {
 public:
  __device__ __forceinline__ Reducer(const ReduceArguments &arguments, std::size_t block)
      : arguments_(arguments), job_(arguments, block) {}

  __device__ __forceinline__ void run(std::size_t block) const {
    const Span &span = job_.job().span;
    const std::size_t item = first_item(block - job_.job().first_block);
    await_earlier_work(block, [&] { prefetch_sources(span, item); });
    if constexpr (kCanBeRescued<R>) {
      // A vector that needs a rescue takes the edges' path, so that the kernel has that code only once.
      std::ptrdiff_t offset = 0;
      unsigned elements = 0;
      visit_item<sizeof(Stored)>(
          span, item,
          [&](std::size_t vector) {
            offset = static_cast<std::ptrdiff_t>(vector * kVectorBytes);
            elements = reduce_vector(vector) ? 0 : kLanes<R>;
          },
          [&](std::ptrdiff_t of_element) {
            offset = of_element;
            elements = 1;
          });
#pragma unroll 1
      for (; elements > 0; --elements, offset += sizeof(Stored)) reduce_element(offset);
    } else {
      visit_item<sizeof(Stored)>(
          span, item, [&](std::size_t vector) { reduce_vector(vector); },
          [&](std::ptrdiff_t offset) { reduce_element(offset); });
    }
  }

 private:
  using Stored = typename R::Stored;
  using V = ForVectors<R>;
  static constexpr unsigned kInFlight = Job::kInFlight;
  static constexpr bool kIsSimple = !std::is_same_v<Job, AnyJob>;

  [[nodiscard]] __device__ __forceinline__ unsigned n_srcs() const { return job_.job().n_srcs; }

  // Loads each group of sources and only then combines it.
  template <class Loaded, class Load, class Combine>
  __device__ __forceinline__ void for_each_source(Load load, Combine combine) const {
    const auto take_group = [&](unsigned first, bool starts) {
      Lanes<Loaded, kInFlight> loaded{};
      // Also of those that do not exist, so that no load waits for its address.
      Lanes<const std::byte *, kInFlight> sources;
#pragma unroll
      for (unsigned i = 0; i < kInFlight; ++i) sources.lane[i] = job_.source(first + i);
#pragma unroll
      for (unsigned i = 0; i < kInFlight; ++i)
        if (i == 0 || first + i < n_srcs()) load(loaded.lane[i], sources.lane[i]);
#pragma unroll
      for (unsigned i = 0; i < kInFlight; ++i)
        if (i == 0 || first + i < n_srcs()) combine(loaded.lane[i], starts && i == 0);
    };
    take_group(0, true);
    if constexpr (kIsSimple) {
      static_assert(Job::kMostSources <= 2 * kInFlight);
      if (Job::kMostSources > kInFlight && kInFlight < n_srcs()) take_group(kInFlight, false);
    } else {
#pragma unroll 1
      for (unsigned first = kInFlight; first < n_srcs(); first += kInFlight) take_group(first, false);
    }
  }

  __device__ __forceinline__ void prefetch_sources(const Span &span, std::size_t item) const {
    std::ptrdiff_t offset = 0;
    visit_item<sizeof(Stored)>(
        span, item, [&](std::size_t vector) { offset = static_cast<std::ptrdiff_t>(vector * kVectorBytes); },
        [&](std::ptrdiff_t of_element) { offset = of_element; });
    constexpr unsigned unrolled = kIsSimple ? Job::kMostSources : 1;
#pragma unroll unrolled
    for (unsigned i = 0; i < (unrolled > 1 ? unrolled : min(n_srcs(), kPrefetchedSources)); ++i)
      if (i < n_srcs()) prefetch(job_.source(i) + offset);
  }

  template <class T>
  __device__ __forceinline__ void store(std::ptrdiff_t offset, T value) const {
    store_as(job_.destination(0) + offset, value);
#pragma unroll 1
    for (unsigned i = 1; i < job_.n_dsts(); ++i) store_as(job_.destination(i) + offset, value);
  }

  // Returns false, and stores nothing, if a result needs a rescue.
  __device__ __forceinline__ bool reduce_vector(std::size_t vector) const {
    Lanes<typename V::Wide, kLanes<V>> totals;
    for_each_source<VectorLoad>([&](VectorLoad &load, const std::byte *source) { load.start(source, vector); },
                                [&](const VectorLoad &load, bool is_first) {
                                  const uint4 loaded = flipped<R>(load.finish(), arguments_.flip);
#pragma unroll
                                  for (std::size_t k = 0; k < kLanes<V>; ++k) {
                                    const auto value = widened_lane<V>(loaded, k);
                                    totals.lane[k] = is_first ? value : V::Operator::apply(totals.lane[k], value);
                                  }
                                });
    Lanes<typename V::Stored, kLanes<V>> result;
    [[maybe_unused]] bool all_finite = true;  // NOLINT(misc-const-correctness): only for some R
#pragma unroll
    for (std::size_t k = 0; k < kLanes<V>; ++k) {
      const auto finished = V::Operator::finish(totals.lane[k], n_srcs(), arguments_.scale);
      if constexpr (kCanBeRescued<R>) all_finite &= isfinite(finished);
      result.lane[k] = V::Format::narrow(finished);
    }
    if constexpr (kCanBeRescued<R>)
      if (arguments_.rescues && !all_finite) return false;
    store(static_cast<std::ptrdiff_t>(vector * kVectorBytes), flipped<R>(bit_cast<uint4>(result), arguments_.flip));
    return true;
  }

  __device__ __forceinline__ void reduce_element(std::ptrdiff_t offset) const {
    typename R::Wide total;
    for_each_source<Stored>(
        [&](Stored &element, const std::byte *source) { element = load_as<Stored>(source + offset); },
        [&](Stored element, bool is_first) {
          const auto value = R::Format::widen(R::flipped(element, arguments_.flip));
          total = is_first ? value : R::Operator::apply(total, value);
        });
    if constexpr (kCanBeRescued<R>) {
      const auto element_of = [&](std::size_t i) { return R::load(job_.source(static_cast<unsigned>(i)) + offset, 0); };
      // An Avg always rescues, and saying so here spares its kernels a branch.
      if (std::is_same_v<typename R::Operator, Avg> || arguments_.rescues)
        return store(offset, R::Format::narrow(rescued<R>(total, n_srcs(), arguments_.scale, element_of)));
    }
    store(offset, R::flipped(R::finish(total, n_srcs(), arguments_.scale), arguments_.flip));
  }

  const ReduceArguments &arguments_;
  const Job job_;
};

// For Hopper, and for 10.x, which has its threads and registers. 0 leaves the choice to the compiler.
template <class R, class Job>
inline constexpr unsigned kResidentBlocks =
#if __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    sizeof(typename ForVectors<R>::Wide) * kLanes<ForVectors<R>> <= kMostLightTotalsBytes &&Job::kInFlight
            <= kSourcesInFlight
        ? kLightResidentBlocks
        : kHeavyResidentBlocks;
#else
    0;
#endif

// The launches of a batch do not admit_next_launch(): that one branch makes some kernels spill, at a cost of 4%.
template <class R, class Job>
__global__ void __launch_bounds__(kBlockThreads, (kResidentBlocks<R, Job>)) reduce(const ReduceArguments arguments) {
#pragma unroll 1
  for (std::size_t block = blockIdx.x; block < arguments.blocks; block += gridDim.x)
    Reducer<R, Job>(arguments, block).run(block);
}

const void *reduce_kernel(std::size_t reduction) {
  static const auto kernels = reduction_table<Shape::kElementwise>(
      [](auto r) { return reinterpret_cast<const void *>(reduce<decltype(r), AnyJob>); });
  return kernels[reduction];
}

template <unsigned MostSources>
const void *simple_kernel(std::size_t reduction) {
  static const auto kernels = reduction_table<Shape::kElementwise>([](auto r) -> const void * {
    using R = decltype(r);
    if constexpr (std::is_same_v<R, Reduction<F32, Sum>> || std::is_same_v<R, Reduction<F16, Sum>> ||
                  std::is_same_v<R, Reduction<Bf16, Sum>> || std::is_same_v<R, Reduction<Integer<std::uint8_t>, Sum>>)
      return reinterpret_cast<const void *>(reduce<R, SimpleJob<MostSources>>);
    else
      return nullptr;
  });
  return kernels[reduction];
}

const void *simple_reduce_kernel(std::size_t reduction, std::size_t most_sources) {
  if (most_sources <= 2) return simple_kernel<2>(reduction);
  return most_sources <= 4 ? simple_kernel<4>(reduction) : simple_kernel<8>(reduction);
}

}  // namespace everyarch::cuda
