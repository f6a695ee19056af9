// Many sources and few elements. The order from left to right leaves one thread to each element, and such a thread
// cannot also wait for memory. So a whole block loads a slab of each of many sources into shared memory, and loads
// the next ones while the elements' threads combine those.
#include "core/overflow.hpp"
#include "core/reductions.hpp"
#include "kernels.hpp"
#include "overlap.cuh"
#include "to_shared.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

// The distinct reductions. They share one kernel, because the loading is most of its code.
template <class... R>
struct Codes {
  template <class Next>
  auto operator+(Next /*next*/) const {
    constexpr bool is_new = !std::is_same_v<Next, Meaningless> && (!std::is_same_v<Next, R> && ...);
    return std::conditional_t<is_new, Codes<R..., Next>, Codes>{};
  }

  template <class Wanted>
  static constexpr unsigned of() {
    unsigned code = 0;
    static_cast<void>(((std::is_same_v<Wanted, R> || (++code, false)) || ...));
    return code;
  }

  // By halving: a chain of tests would jump through all of the code, and take a microsecond.
  template <unsigned First = 0, unsigned End = sizeof...(R), class Visit>
  __device__ __forceinline__ static void visit(unsigned code, Visit with) {
    constexpr unsigned middle = (First + End) / 2;
    if constexpr (middle == First)
      with(std::tuple_element_t<First, std::tuple<R...>>{});
    else if (code < middle)
      visit<First, middle>(code, with);
    else
      visit<middle, End>(code, with);
  }
};

template <std::size_t... Index>
auto codes_of(std::index_sequence<Index...> /*indices*/) {
  return (Codes<>{} + ... + ReductionAt<Shape::kElementwise, Index>{});
}
using AllCodes = decltype(codes_of(std::make_index_sequence<kReductionCount>{}));

// Starts this thread's part in bringing some sources' slabs to shared memory, where they follow each other.
__device__ __forceinline__ void start_round(const ColumnArguments &arguments, std::size_t slab, std::byte *shared,
                                            unsigned first_source, unsigned count) {
  const unsigned slab_bytes = 1U << arguments.slab_shift;
  const unsigned loaders = blockDim.x - arguments.first_loader;
  const unsigned in_round = (threadIdx.x - arguments.first_loader) << arguments.unit_shift;
  const std::size_t offset = slab + (in_round & (slab_bytes - 1));
  if (threadIdx.x < arguments.first_loader) return;
  const unsigned step = loaders << arguments.unit_shift >> arguments.slab_shift;
  const unsigned end = first_source + count;
  const std::size_t whole_bytes = arguments.bytes >> arguments.unit_shift << arguments.unit_shift;
  const auto start_of = [&](unsigned i) { return arguments.srcs[arguments.listed ? i : 0] + i * arguments.src_stride; };
  const auto source_of = [&](unsigned i) { return start_of(i) + offset; };
  const auto copy = [&](auto unit) {
    using Unit = decltype(unit);
    constexpr unsigned together = sizeof(Unit) < 4 ? kColumnUnitsInFlight : 4;
    std::byte *place = shared + in_round;
#pragma unroll 1
    for (unsigned first = first_source + (in_round >> arguments.slab_shift); first < end; first += together * step) {
      [[maybe_unused]] Lanes<Unit, together> loaded{};
      if constexpr (!kCopiesInBackground<Unit>) {
#pragma unroll
        for (unsigned i = 0; i < together; ++i)
          if (first + i * step < end) loaded.lane[i] = load_as<Unit>(source_of(first + i * step));
      }
#pragma unroll
      for (unsigned i = 0; i < together; ++i, place += loaders * sizeof(Unit)) {
        if (first + i * step >= end) break;
        if constexpr (kCopiesInBackground<Unit>)
          start_copy_to_shared<Unit>(place, source_of(first + i * step));
        else
          store_as(place, loaded.lane[i]);
      }
    }
  };
  // The bytes after the last whole unit, with a thread for each source.
  if (const auto rest = static_cast<unsigned>(arguments.bytes - whole_bytes);
      rest > 0 && whole_bytes - slab < slab_bytes) {
#pragma unroll 1
    for (unsigned i = threadIdx.x - arguments.first_loader; i < count; i += loaders) {
      const std::byte *const source = start_of(first_source + i) + whole_bytes;
      Lanes<std::byte, kVectorBytes - 1> loaded{};
#pragma unroll
      for (unsigned k = 0; k + 1 < kVectorBytes; ++k)
        if (k < rest) loaded.lane[k] = source[k];
#pragma unroll
      for (unsigned k = 0; k + 1 < kVectorBytes; ++k)
        if (k < rest) shared[(i << arguments.slab_shift) + (whole_bytes - slab) + k] = loaded.lane[k];
    }
  }
  if (offset >= whole_bytes) return;
  if (arguments.unit_shift == 4) return copy(uint4{});
  if (arguments.unit_shift == 2) return copy(std::uint32_t{});
  arguments.unit_shift == 1 ? copy(std::uint16_t{}) : copy(std::uint8_t{});
}

// An element's thread.
class Column {
 public:
  __device__ __forceinline__ Column(const ColumnArguments &arguments, std::size_t slab)
      : arguments_(arguments), in_slab_(threadIdx.x * arguments.stored_bytes), offset_(slab + in_slab_) {}

  [[nodiscard]] __device__ __forceinline__ bool exists() const {
    return in_slab_ >> arguments_.slab_shift == 0 && offset_ < arguments_.bytes;
  }

  // Whether the first pass left a total that has to be added again, with headroom.
  [[nodiscard]] __device__ __forceinline__ bool needs_rescue() const { return needs_rescue_; }

  // Combines a round of sources, and stores the result after the last.
  template <class R>
  __device__ __forceinline__ void take(const std::byte *shared, unsigned first, unsigned count, bool is_rescue) {
    using Wide = typename R::Wide;
    const unsigned pitch = 1U << arguments_.slab_shift;
    const std::byte *next = shared + in_slab_;
    const auto take_next = [&] { return R::load((next += pitch) - pitch, arguments_.flip); };
    unsigned left = count;
    Wide total;
    std::memcpy(&total, &total_, sizeof total);
    if constexpr (kCanBeRescued<R>) {
      if (first == 0) total = Sum::identity<Wide>();
#pragma unroll 1
      for (; is_rescue && left > 0; --left) total += with_headroom(take_next());
    } else if (first == 0) {
      total = take_next();
      --left;
    }
    if constexpr (std::is_base_of_v<Sum, typename R::Operator> && std::is_same_v<Wide, float> &&
                  sizeof(typename R::Stored) > 1) {
      // The additions wait for each other, so the next group is read meanwhile.
      constexpr unsigned group = kColumnFloatSumsUnrolled;
      if (left >= group) {
        Lanes<Wide, group> ahead;
        for (Wide &value : ahead.lane) value = take_next();
#pragma unroll 1
        for (left -= group; left >= group; left -= group) {
#pragma unroll
          for (Wide &value : ahead.lane) {
            total += value;
            value = take_next();
          }
        }
        for (const Wide value : ahead.lane) total += value;
      }
    } else if constexpr (sizeof(Wide) <= sizeof(double)) {
#pragma unroll 1
      for (; left >= kColumnUnrolled; left -= kColumnUnrolled) {
#pragma unroll
        for (unsigned i = 0; i < kColumnUnrolled; ++i) total = R::Operator::apply(total, take_next());
      }
    }
#pragma unroll 1
    for (; left > 0; --left) total = R::Operator::apply(total, take_next());
    std::memcpy(&total_, &total, sizeof total);
    if (first + count == arguments_.n_srcs) finish<R>(total, is_rescue);
  }

 private:
  template <class R>
  __device__ __forceinline__ void finish(typename R::Wide total, bool is_rescue) {
    const auto store = [&](typename R::Stored result) {
#pragma unroll 1
      for (unsigned i = 0; i < arguments_.n_dsts; ++i) store_as(arguments_.dsts[i] + offset_, result);
    };
    if constexpr (kCanBeRescued<R>) {
      if (std::is_same_v<typename R::Operator, Avg> || arguments_.rescues) {
        needs_rescue_ = !is_rescue && !isfinite(total);
        if (!needs_rescue_)
          store(
              R::Format::narrow(finished_in<R>(is_rescue ? kHeadroom : 1, total, arguments_.n_srcs, arguments_.scale)));
        return;
      }
    }
    store(R::flipped(R::finish(total, arguments_.n_srcs, arguments_.scale), arguments_.flip));
  }

  const ColumnArguments &arguments_;
  unsigned in_slab_;
  std::size_t offset_;
  uint4 total_{};  // any reduction's
  bool needs_rescue_ = false;
};

// One pass over the sources. All rounds in shared memory but the one that is being combined are on their way.
__device__ __forceinline__ void take_sources(const ColumnArguments &arguments, std::size_t slab, Column &column,
                                             bool is_rescue) {
  extern __shared__ __align__(kVectorBytes) std::byte rounds[];  // NOLINT(modernize-avoid-c-arrays)
  constexpr unsigned ahead = kColumnRounds - 1;
  const unsigned sources = arguments.round_sources;
  const auto place_of = [&](unsigned round) {
    return rounds + (round % kColumnRounds * sources << arguments.slab_shift);
  };
  const auto count_of = [&](unsigned round) { return min(sources, arguments.n_srcs - round * sources); };
#pragma unroll 1
  for (unsigned next = 0;; ++next) {
    if (next * sources < arguments.n_srcs) start_round(arguments, slab, place_of(next), next * sources, count_of(next));
    if (next >= ahead) {
      const unsigned round = next - ahead;
      if (column.exists() && column.needs_rescue() == is_rescue)
        AllCodes::visit(arguments.code, [&](auto r) {
          column.take<decltype(r)>(place_of(round), round * sources, count_of(round), is_rescue);
        });
      if ((round + 1) * sources >= arguments.n_srcs) return;
    }
    finish_copies_to_shared<ahead - 1>();
    if (next + 1 >= ahead) __syncthreads();
  }
}

__global__ void __launch_bounds__(kBlockThreads) reduce_columns(const ColumnArguments arguments) {
  await_earlier_work([] {});
#pragma unroll 1
  for (std::size_t slab = std::size_t{blockIdx.x} << arguments.slab_shift; slab < arguments.bytes;
       slab += std::size_t{gridDim.x} << arguments.slab_shift) {
    Column column(arguments, slab);
    bool is_rescue = false;
#pragma unroll 1
    do {
      take_sources(arguments, slab, column, is_rescue);
      is_rescue = __syncthreads_or(column.needs_rescue()) != 0;
    } while (is_rescue);
  }
}

const void *columns_kernel() { return reinterpret_cast<const void *>(reduce_columns); }

unsigned column_code(std::size_t reduction) {
  static const auto codes = reduction_table<Shape::kElementwise>([](auto r) { return AllCodes::of<decltype(r)>(); });
  return codes[reduction];
}

}  // namespace everyarch::cuda
