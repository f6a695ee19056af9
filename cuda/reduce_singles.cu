// The commonest sums, with single elements for each thread in place of a vector. That gives short arrays more threads,
// and no buffer's alignment matters.
#include "core/overflow.hpp"
#include "float_sums.hpp"
#include "kernels.hpp"
#include "overlap.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

// From a chain of plain additions, nvcc 13.0 makes a multiplication for each source.
__device__ __forceinline__ const std::byte *moved(const std::byte *source, std::ptrdiff_t stride) {
  asm volatile("add.s64 %0, %0, %1;" : "+l"(source) : "l"(stride));
  return source;
}

// A thread's elements, which are a warp apart.
template <class R, unsigned Elements>
class SingleSums {
 public:
  using Stored = typename R::Stored;
  using Wide = typename R::Wide;

  __device__ __forceinline__ SingleSums(const SinglesArguments &arguments, unsigned first)
      : arguments_(arguments), first_(first) {
    for (Wide &total : totals_.lane) total = Sum::identity<Wide>();
  }

  // next_source() gives one after the other. SourceList's own operator would take more instructions than all the rest.
  template <unsigned InFlight, class NextSource>
  __device__ __forceinline__ void add(NextSource next_source) {
    const Stored neutral = R::Format::narrow(Sum::identity<Wide>());
    int left = static_cast<int>(arguments_.n_srcs);
#pragma unroll 1
    do {
      Lanes<Lanes<unsigned, Elements>, InFlight> loaded;
#pragma unroll
      for (int i = 0; i < int{InFlight}; ++i) {
        const auto *const source = reinterpret_cast<const Stored *>(next_source());
#pragma unroll
        for (unsigned k = 0; k < Elements; ++k)
          loaded.lane[i].lane[k] = (i == 0 || i < left) && exists(k) ? source[std::size_t{k} * kWarp] : neutral;
      }
#pragma unroll
      for (const auto &of_source : loaded.lane) {
#pragma unroll
        for (unsigned k = 0; k < Elements; ++k)
          totals_.lane[k] = Sum::apply(totals_.lane[k], R::Format::widen(static_cast<Stored>(of_source.lane[k])));
      }
      left -= int{InFlight};
    } while (left > 0);
  }

  __device__ __forceinline__ void finish() {
    Lanes<Stored, Elements> results;
    [[maybe_unused]] bool all_finite = true;  // NOLINT(misc-const-correctness): only for some R
#pragma unroll
    for (unsigned k = 0; k < Elements; ++k) {
      const Wide result = finished(totals_.lane[k]);
      if constexpr (kCanBeRescued<R>) all_finite &= isfinite(result);
      results.lane[k] = R::Format::narrow(result);
    }
    if constexpr (kCanBeRescued<R>)
      if (arguments_.rescues && !all_finite) return finish_with_rescue();
#pragma unroll 1
    for (unsigned i = 0; i < arguments_.n_dsts; ++i) {
#pragma unroll
      for (unsigned k = 0; k < Elements; ++k)
        if (exists(k)) destination(i)[std::size_t{k} * kWarp] = results.lane[k];
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool exists(unsigned k) const {
    return k == 0 || first_ + k * kWarp < arguments_.count;
  }

  [[nodiscard]] __device__ __forceinline__ Stored *destination(unsigned i) const {
    return reinterpret_cast<Stored *>(arguments_.dsts[i]) + first_;
  }

  [[nodiscard]] __device__ __forceinline__ Wide finished(Wide total) const {
    if constexpr (kIsFloatSum<R>)
      if (arguments_.averages) return Avg::finish(total, arguments_.n_srcs, 1);
    return Sum::finish(total, arguments_.n_srcs, arguments_.scale);
  }

  __device__ __forceinline__ void finish_with_rescue() {
#pragma unroll 1
    for (unsigned k = 0; k < Elements && exists(k); ++k) {
      const auto element_of = [&](std::size_t i) {
        return R::load(arguments_.srcs[static_cast<unsigned>(i)] + (first_ + k * kWarp) * sizeof(Stored), 0);
      };
      const unsigned n = arguments_.n_srcs;
      const Wide result = arguments_.averages ? rescued<AsAvg<R>>(totals_.lane[0], n, 1, element_of)
                                              : rescued<R>(totals_.lane[0], n, arguments_.scale, element_of);
#pragma unroll 1
      for (unsigned i = 0; i < arguments_.n_dsts; ++i)
        destination(i)[std::size_t{k} * kWarp] = R::Format::narrow(result);
#pragma unroll
      for (unsigned next = 1; next < Elements; ++next) totals_.lane[next - 1] = totals_.lane[next];
    }
  }

  const SinglesArguments &arguments_;
  unsigned first_;
  Lanes<Wide, Elements> totals_;
};

template <class R, unsigned Elements, unsigned InFlight>
__global__ void __launch_bounds__(kMostBlockThreads) reduce_singles(const SinglesArguments arguments) {
  static_assert(EVERYARCH_MAX_SOURCES % InFlight == 0, "the pointers of a whole group are fetched");
  const SourceList &srcs = arguments.srcs;
  await_earlier_work();
#pragma unroll 1
  for (unsigned first = first_item<Elements>(static_cast<unsigned>(thread_in_grid())); first < arguments.count;
       first += static_cast<unsigned>(threads_in_grid()) * Elements) {
    SingleSums<R, Elements> sums(arguments, first);
    const std::size_t offset = std::size_t{first} * sizeof(typename R::Stored);
    if (srcs.step.fraction == PointerStep::kWhole) {
      unsigned next = 0;
      sums.template add<InFlight>([&] { return srcs.pointers[next++] + offset; });
    } else {
      // The first source may be a leading one, which lies elsewhere.
      const std::byte *next = srcs.pointers[0] + offset;
      const std::byte *in_stride = srcs.pointers[srcs.step.fraction] + offset;
      sums.template add<InFlight>([&] {
        const std::byte *const source = next;
        next = in_stride = moved(in_stride, srcs.stride);
        return in_global_memory(source);
      });
    }
    sums.finish();
  }
}

template <class R, SinglesKind Kind>
const void *singles_kernel_of() {
  constexpr SinglesLoad load = kSinglesLoads[Kind];
  return reinterpret_cast<const void *>(reduce_singles<R, load.elements, load.sources>);
}

const void *singles_kernel(std::size_t reduction, SinglesKind kind) {
  using Kinds = std::array<const void *, kSinglesLoads.size()>;
  static const auto kernels = reduction_table<Shape::kElementwise>([](auto r) {
    using R = AsSum<decltype(r)>;
    if constexpr (kIsCommonestSum<R>)
      return Kinds{singles_kernel_of<R, kManySources>(), singles_kernel_of<R, kShortArrays>(),
                   singles_kernel_of<R, kLongArrays>()};
    else
      return Kinds{};
  });
  return kernels[reduction][kind];
}

}  // namespace everyarch::cuda
