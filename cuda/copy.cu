#include <array>

#include "kernels.hpp"
#include "pieces.cuh"
#include "vectors.cuh"

namespace everyarch::cuda {

__device__ __forceinline__ void copy_share(const CopyArguments &work, unsigned block, unsigned blocks) {
  std::byte *const dst = work.dst + work.span.head_bytes;
  const std::byte *const src = work.src + work.span.head_bytes;
#pragma unroll 1
  for (std::size_t item = first_item(block); item < work.span.items; item += std::size_t{blocks} * kBlockThreads)
    visit_item<1>(
        work.span, item,
        [&](std::size_t vector) {
          VectorLoad load;
          load.start(src, vector);
          reinterpret_cast<uint4 *>(dst)[vector] = load.finish<1>();
        },
        [&](std::ptrdiff_t offset) { dst[offset] = src[offset]; });
}

__global__ void __launch_bounds__(kBlockThreads) copy(const CopyArguments arguments) {
  copy_share(arguments, blockIdx.x, gridDim.x);
}

__global__ void __launch_bounds__(kBlockThreads) copy_batch(const CopyBatchArguments arguments) {
  for (unsigned block = blockIdx.x; block < arguments.first_block[arguments.n_pieces]; block += gridDim.x) {
    const unsigned piece = owner_of(block, arguments.n_pieces, [&](unsigned i) { return arguments.first_block[i]; });
    const everyarch_copy_item item = arguments.pieces[piece];
    const unsigned first = arguments.first_block[piece];
    copy_share({copy_span(item), static_cast<std::byte *>(item.dst), static_cast<const std::byte *>(item.src)},
               block - first, arguments.first_block[piece + 1] - first);
  }
}

// Each read crosses the bus, so a block makes one for all its threads, and past the caches.
__device__ __forceinline__ void fetch(everyarch_copy_item *shared, const everyarch_copy_item *pinned, unsigned count) {
  if (threadIdx.x < count * sizeof *pinned / sizeof(std::uint64_t))
    reinterpret_cast<std::uint64_t *>(shared)[threadIdx.x] =
        reinterpret_cast<const volatile std::uint64_t *>(pinned)[threadIdx.x];
  __syncthreads();
}

template <unsigned TeamThreads>
__device__ __forceinline__ void copy_fetched(const everyarch_copy_item &piece) {
  copy_piece<TeamThreads, kPieceVectorsInFlight>(static_cast<std::byte *>(piece.dst),
                                                 static_cast<const std::byte *>(piece.src),
                                                 static_cast<unsigned>(piece.bytes));
}

__global__ void __launch_bounds__(kBlockThreads) copy_ring(const CopyRingArguments arguments) {
  __shared__ Lanes<everyarch_copy_item, kBlockWarps> fetched;
  const RingLoan &loan = arguments.loan;
  for (unsigned block = blockIdx.x; block < arguments.blocks(); block += gridDim.x) {
    if (block < arguments.n_tiles) {
      fetch(fetched.lane, loan.slot->pieces + block, 1);
      copy_fetched<kBlockThreads>(fetched.lane[0]);
    } else {
      const unsigned before = (block - arguments.n_tiles) * kBlockWarps;
      const unsigned count = min(kBlockWarps, arguments.n_small - before);
      fetch(fetched.lane, loan.slot->pieces + (kRingSlotPieces - before - count), count);
      if (threadIdx.x / kWarp < count) copy_fetched<kWarp>(fetched.lane[threadIdx.x / kWarp]);
    }
    __syncthreads();
  }
  // The count wraps to 0 for the slot's next launch.
  if (threadIdx.x == 0 && atomicInc(loan.finished_blocks, gridDim.x - 1) == gridDim.x - 1)
    *static_cast<volatile unsigned *>(&loan.slot->returned_loans) = loan.number;
}

template <class Unit>
__global__ void __launch_bounds__(kBlockThreads) copy_strided(const StridedArguments arguments) {
#pragma unroll 1
  for (std::size_t item = first_item(blockIdx.x); item < arguments.items;
       item += std::size_t{gridDim.x} * kBlockThreads) {
    std::uint64_t rest = item;
    const std::size_t in_row = arguments.row.split(rest) * sizeof(Unit);
    std::byte *dst = arguments.dst + in_row;
    const std::byte *src = arguments.src + in_row;
#pragma unroll
    for (std::size_t i = 0; i < EVERYARCH_MAX_DIMENSIONS; ++i) {
      const bool outermost = i + 1 == arguments.n_steps;
      const auto index = static_cast<std::ptrdiff_t>(outermost ? rest : arguments.steps[i].extent.split(rest));
      dst += index * arguments.steps[i].dst_stride;
      src += index * arguments.steps[i].src_stride;
      if (outermost) break;
    }
    store_as(dst, load_as<Unit>(src));
  }
}

const void *copy_kernel() { return reinterpret_cast<const void *>(copy); }

const void *copy_batch_kernel() { return reinterpret_cast<const void *>(copy_batch); }

const void *copy_ring_kernel() { return reinterpret_cast<const void *>(copy_ring); }

const void *strided_kernel(std::size_t n) {
  const std::array<void (*)(StridedArguments), kUnitSizes> kernels{
      copy_strided<std::uint8_t>, copy_strided<std::uint16_t>, copy_strided<std::uint32_t>, copy_strided<uint2>,
      copy_strided<uint4>};
  return reinterpret_cast<const void *>(kernels[n]);
}

}  // namespace everyarch::cuda
