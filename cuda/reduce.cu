// The element-wise kernels for a whole GPU: a vector for each thread, and as many threads as can be.
#include "overlap.cuh"
#include "reducer.cuh"

namespace everyarch::cuda {

// A job anywhere in a launch, with any number of destinations and sources.
class AnyJob {
 public:
  static constexpr unsigned kInFlight = kSourcesInFlight;
  static constexpr bool kMayDifferInAlignment = false;
  template <class R>
  static constexpr bool kSumMayAverage = false;
  static constexpr unsigned kMostSources = EVERYARCH_MAX_STRIDED_SOURCES;

  __device__ __forceinline__ AnyJob(const ReduceArguments &arguments, std::size_t block)
      : arguments_(arguments), job_(arguments.jobs[index_of(arguments, block)]) {}

  [[nodiscard]] __device__ __forceinline__ const ReduceArguments::Job &job() const { return job_; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_srcs() const { return job().n_srcs; }
  [[nodiscard]] __device__ __forceinline__ std::size_t first_share() const { return job_.first_share; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_dsts() const { return arguments_.n_dsts; }
  [[nodiscard]] __device__ __forceinline__ std::byte *destination(unsigned i) const {
    return arguments_.pointers[job_.first_source - 1 - i];
  }
  [[nodiscard]] __device__ __forceinline__ const std::byte *source(unsigned i) const {
    return arguments_.pointers[job_.first_source + arguments_.pointer_step.pointer_of(i)] + i * arguments_.src_stride;
  }

 private:
  __device__ __forceinline__ static unsigned index_of(const ReduceArguments &arguments, std::size_t block) {
    return owner_of(block, 0, arguments.n_jobs, [&](unsigned i) { return arguments.jobs[i].first_share; });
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
  static constexpr bool kMayDifferInAlignment = false;
  template <class R>
  static constexpr bool kSumMayAverage = false;
  static constexpr unsigned kMostSources = MostSources;

  __device__ __forceinline__ SimpleJob(const ReduceArguments &arguments, std::size_t /*block*/)
      : arguments_(arguments) {}

  [[nodiscard]] __device__ __forceinline__ const ReduceArguments::Job &job() const { return arguments_.jobs[0]; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_srcs() const { return job().n_srcs; }
  [[nodiscard]] __device__ __forceinline__ std::size_t first_share() const { return 0; }
  [[nodiscard]] __device__ __forceinline__ unsigned n_dsts() const { return 1; }
  [[nodiscard]] __device__ __forceinline__ std::byte *destination(unsigned i) const {
    return arguments_.pointers[ReduceArguments::kPointersForJob + i];
  }
  [[nodiscard]] __device__ __forceinline__ const std::byte *source(unsigned i) const { return destination(1 + i); }

 private:
  const ReduceArguments &arguments_;
};

template <class Job>
__device__ __forceinline__ void prefetch_sources(const Job &job, std::size_t item) {
  // The threads past the last vector take turns at the two lines that each edge can touch.
  const std::size_t vectors = job.job().vectors;
  auto offset = static_cast<std::ptrdiff_t>(min(item, vectors) * kVectorBytes);
  if (item >= vectors)
    offset = (threadIdx.x % 2 == 0 ? offset : -std::ptrdiff_t{job.job().head_bytes}) +
             (threadIdx.x % 4 < 2 ? 0 : kVectorBytes);
  constexpr unsigned unrolled = std::is_same_v<Job, AnyJob> ? 1 : Job::kMostSources;
#pragma unroll unrolled
  for (unsigned i = 0; i < (unrolled > 1 ? unrolled : min(job.n_srcs(), kPrefetchedSources)); ++i)
    if (i < job.n_srcs()) prefetch(job.source(i) + offset);
}

template <class R, class Job>
__device__ __forceinline__ bool reduce_vector(const Reducer<R, Job> &reducer, unsigned n_srcs,
                                              [[maybe_unused]] bool realigns, std::size_t vector) {
  constexpr unsigned in_flight = Job::kInFlight;
  typename Reducer<R, Job>::VectorTotals totals;
  const auto take_group = [&](unsigned first, bool starts) {
    reducer.template take_group<VectorLoad, in_flight>(
        first, [&](VectorLoad &load, const std::byte *source) { load.start(source, vector); },
        [&](const VectorLoad &load, unsigned source) {
          reducer.combine(totals, load.finish(), starts && source == 0);
        });
  };
  if constexpr (Job::kMostSources > in_flight && !std::is_same_v<Job, AnyJob>) {
    // Without realigning, the registers hold all sources at once.
    if (!realigns) {
      reducer.template take_group<AlignedLoad, Job::kMostSources>(
          0, [&](AlignedLoad &load, const std::byte *source) { load.start(source, vector); },
          [&](const AlignedLoad &load, unsigned source) { reducer.combine(totals, load.finish(), source == 0); });
      return reducer.finish_vector(totals, vector);
    }
  }
  take_group(0, true);
  if constexpr (std::is_same_v<Job, AnyJob>) {
#pragma unroll 1
    for (unsigned first = in_flight; first < n_srcs; first += in_flight) take_group(first, false);
  } else if constexpr (Job::kMostSources > in_flight) {
    static_assert(Job::kMostSources <= 2 * in_flight);
    if (in_flight < n_srcs) take_group(in_flight, false);
  }
  return reducer.finish_vector(totals, vector);
}

// Two of a kernel's largest blocks must fit a multiprocessor, which sets its registers.
inline constexpr unsigned kLargestBlocksResident = kIsLikeHopper ? 2 : 0;
template <class R, class Job>
inline constexpr bool kIsLight = (sizeof(typename Reducer<R, Job>::VectorTotals) <= kMostLightTotalsBytes &&
                                  Job::kInFlight <= kSourcesInFlight);
template <class R, class Job>
inline constexpr unsigned kLargestBlock = !kIsLikeHopper     ? kMostBlockThreads
                                          : kIsLight<R, Job> ? kLightResidentThreads / 2
                                                             : kHeavyResidentThreads / 2;

// The launches of a batch do not admit_next_launch(): that one branch makes some kernels spill, at a cost of 4%.
template <class R, class Job>
__global__ void __launch_bounds__((kLargestBlock<R, Job>), kLargestBlocksResident)
    reduce(const ReduceArguments arguments) {
  std::size_t block = blockIdx.x;
#pragma unroll 1
  do {
    const Job job(arguments, block);
    const Reducer<R, Job> reducer(arguments, job);
    const std::size_t item = (block - job.first_share()) * blockDim.x + threadIdx.x;
    await_earlier_work([&] { prefetch_sources(job, item); });
    reducer.reduce_item(job.job().span(), item, [&](std::size_t vector) {
      return reduce_vector(reducer, job.n_srcs(), arguments.realigns, vector);
    });
    block += gridDim.x;
  } while (block < arguments.shares);
}

const void *reduce_kernel(std::size_t reduction) {
  static const auto kernels = reduction_table<Shape::kElementwise>(
      [](auto r) { return reinterpret_cast<const void *>(reduce<decltype(r), AnyJob>); });
  return kernels[reduction];
}

const void *simple_reduce_kernel(std::size_t reduction, std::size_t size) {
  using Sizes = std::array<void (*)(ReduceArguments), kSimpleSources.size()>;
  static const auto kernels = reduction_table<Shape::kElementwise>([](auto r) {
    using R = decltype(r);
    if constexpr (kIsCommonestSum<R>)
      return Sizes{reduce<R, SimpleJob<kSimpleSources[0]>>, reduce<R, SimpleJob<kSimpleSources[1]>>,
                   reduce<R, SimpleJob<kSimpleSources[2]>>};
    else
      return Sizes{};
  });
  return reinterpret_cast<const void *>(kernels[reduction][size]);
}

}  // namespace everyarch::cuda
