#include <type_traits>

#include "core/reductions.hpp"
#include "kernels.hpp"
#include "vectors.cuh"

namespace everyarch::cuda {

template <class T, std::size_t Count>
struct Lanes {
  T lane[Count];  // NOLINT(modernize-avoid-c-arrays): std::array is not for device code
};

template <class R>
constexpr std::size_t kLanes = kVectorBytes / sizeof(typename R::Stored);

template <class R>
using Totals = Lanes<typename R::Wide, kLanes<R>>;

template <class Stored>
__device__ __forceinline__ Stored element_of(uint4 vector, std::size_t index) {
  using Word = std::conditional_t<(sizeof(Stored) < 4), unsigned, Stored>;
  constexpr std::size_t parts = kParts<Stored, Word>;
  return part_of<Stored>(bit_cast<Lanes<Word, kVectorBytes / sizeof(Word)>>(vector).lane[index / parts], index % parts);
}

// Loads a group of sources, of which at least the first exists, and only then combines them.
template <class R, bool StartsTotals>
__device__ __forceinline__ void accumulate(Totals<R> &totals, const ReduceArguments &arguments, unsigned first,
                                           std::size_t vector) {
  const auto exists = [&](unsigned i) { return i == 0 || first + i < arguments.n_srcs; };
  Lanes<const std::byte *, kSourcesInFlight> sources;
  Lanes<VectorLoad, kSourcesInFlight> loads;
#pragma unroll
  for (unsigned i = 0; i < kSourcesInFlight; ++i) sources.lane[i] = arguments.srcs[first + i];
#pragma unroll
  for (unsigned i = 0; i < kSourcesInFlight; ++i)
    if (exists(i)) loads.lane[i].start(sources.lane[i], vector);
#pragma unroll
  for (unsigned i = 0; i < kSourcesInFlight; ++i) {
    if (!exists(i)) break;
    const uint4 source = loads.lane[i].template finish<sizeof(typename R::Stored)>();
#pragma unroll
    for (std::size_t k = 0; k < kLanes<R>; ++k) {
      const auto value = R::Format::widen(element_of<typename R::Stored>(source, k));
      totals.lane[k] = StartsTotals && i == 0 ? value : R::Operator::apply(totals.lane[k], value);
    }
  }
}

template <class R>
__device__ __forceinline__ void reduce_vector(const ReduceArguments &arguments, std::size_t vector) {
  static_assert(EVERYARCH_MAX_SOURCES % kSourcesInFlight == 0, "a last group would read past the list");
  Totals<R> totals;
  accumulate<R, true>(totals, arguments, 0, vector);
#pragma unroll 1
  for (unsigned first = kSourcesInFlight; first < arguments.n_srcs; first += kSourcesInFlight)
    accumulate<R, false>(totals, arguments, first, vector);

  Lanes<typename R::Stored, kLanes<R>> result;
#pragma unroll
  for (std::size_t k = 0; k < kLanes<R>; ++k) result.lane[k] = R::Format::narrow(totals.lane[k]);
  reinterpret_cast<uint4 *>(arguments.dst)[vector] = bit_cast<uint4>(result);
}

template <class R>
__device__ __forceinline__ void reduce_element(const ReduceArguments &arguments, std::ptrdiff_t offset) {
  using Stored = typename R::Stored;
  const auto source = [&](unsigned i) {
    return R::Format::widen(*reinterpret_cast<const Stored *>(arguments.srcs[i] + offset));
  };
  auto total = source(0);
#pragma unroll kSourcesInFlight
  for (unsigned i = 1; i < arguments.n_srcs; ++i) total = R::Operator::apply(total, source(i));
  *reinterpret_cast<Stored *>(arguments.dst + offset) = R::Format::narrow(total);
}

template <class R>
__global__ void __launch_bounds__(kBlockThreads) reduce(const ReduceArguments arguments) {
  for_each_item<sizeof(typename R::Stored)>(
      arguments.span, [&](std::size_t vector) { reduce_vector<R>(arguments, vector); },
      [&](std::ptrdiff_t offset) { reduce_element<R>(arguments, offset); });
}

const void *reduce_kernel(std::size_t reduction) {
  static const auto kernels =
      reduction_table([](auto r) { return reinterpret_cast<const void *>(reduce<decltype(r)>); });
  return kernels[reduction];
}

}  // namespace everyarch::cuda
