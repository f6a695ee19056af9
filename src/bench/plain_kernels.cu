// The kernels for dense memory and for lists of it.
#include "bench/digest.hpp"
#include "bench/plain_launch.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array is not for device code
namespace bench {
namespace {

constexpr unsigned kLoads = 4;
constexpr long long kMostCyclesWaited = 50'000'000;

__global__ void do_nothing() {}

__global__ void wait_for(const volatile int *flag) {
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < kMostCyclesWaited) {
  }
}

__global__ void digest_words(unsigned long long *total, const std::uint64_t *words, std::size_t count) {
  std::uint64_t own = 0;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += std::size_t{gridDim.x} * blockDim.x)
    own += digest_of(words[i], i);
  atomicAdd(total, own);
}

__global__ void copy_vectors(uint4 *dst, const uint4 *src, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * kUsualThreads + threadIdx.x;
  if (i < count) dst[i] = src[i];
}

__global__ void read_vectors(unsigned *dst, const uint4 *src) {
  unsigned bits = 0;
#pragma unroll
  for (unsigned i = 0; i < kLoads; ++i) {
    const uint4 vector = src[(std::size_t{blockIdx.x} * kLoads + i) * kUsualThreads + threadIdx.x];
    bits |= vector.x | vector.y | vector.z | vector.w;
  }
  if (bits == 0) *dst = 0;
}

__device__ float plus(float a, float b) { return a + b; }
__device__ float4 plus(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

// One thread's share of a copy or a sum, among threads that are `width` words wide and jump by `leap`.
template <class Word, bool kAdds>
__device__ void move_words(void *to, const void *from, std::ptrdiff_t second_source, std::size_t bytes, unsigned first,
                           unsigned width, unsigned leap) {
  auto *const dst = static_cast<Word *>(to);
  const auto *const src = static_cast<const Word *>(from);
  const auto *const second = reinterpret_cast<const Word *>(static_cast<const char *>(from) + second_source);
  const auto count = static_cast<unsigned>(bytes / sizeof(Word));
  for (; first < count; first += leap) {
    Word words[kLoads] = {};
    [[maybe_unused]] Word others[kLoads] = {};
#pragma unroll
    for (unsigned k = 0; k < kLoads; ++k)
      if (const unsigned i = first + k * width; i < count) {
        words[k] = src[i];
        if (kAdds) others[k] = second[i];
      }
#pragma unroll
    for (unsigned k = 0; k < kLoads; ++k) {
      if constexpr (kAdds) words[k] = plus(words[k], others[k]);
      if (const unsigned i = first + k * width; i < count) dst[i] = words[k];
    }
  }
}

__global__ __launch_bounds__(kMostThreads, 1) void copy_in_few_blocks(void *dst, const void *src, std::size_t bytes) {
  move_words<float4, false>(dst, src, 0, bytes, blockIdx.x * kMostThreads * kLoads + threadIdx.x, kMostThreads,
                            gridDim.x * kMostThreads * kLoads);
}

// A piece has 2^width_bits threads.
template <bool kAdds>
__global__ __launch_bounds__(kMostThreads) void move_pieces(const everyarch_copy_item *items, unsigned n_items,
                                                            unsigned width_bits, std::ptrdiff_t second_source) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned width = 1U << width_bits;
  const unsigned first = thread & (width - 1);
  for (unsigned i = thread >> width_bits; i < n_items; i += (gridDim.x * blockDim.x) >> width_bits) {
    const everyarch_copy_item item = items[i];
    const std::uintptr_t bits =
        reinterpret_cast<std::uintptr_t>(item.dst) | reinterpret_cast<std::uintptr_t>(item.src) | item.bytes;
    if (bits % sizeof(float4) == 0)
      move_words<float4, kAdds>(item.dst, item.src, second_source, item.bytes, first, width, width * kLoads);
    else if (kAdds || bits % sizeof(float) == 0)
      move_words<float, kAdds>(item.dst, item.src, second_source, item.bytes, first, width, width * kLoads);
    else
      move_words<char, false>(item.dst, item.src, 0, item.bytes, first, width, width * kLoads);
  }
}

__global__ __launch_bounds__(kMostThreads, 1) void add_to_total(float *total, const float4 *src, unsigned count) {
  __shared__ float totals[kMostThreads];
  float4 own{};
  for (unsigned first = blockIdx.x * blockDim.x * 2 * kLoads + threadIdx.x; first < count;
       first += gridDim.x * blockDim.x * 2 * kLoads) {
    float4 vectors[2 * kLoads] = {};
#pragma unroll
    for (unsigned k = 0; k < 2 * kLoads; ++k)
      if (const unsigned i = first + k * blockDim.x; i < count) vectors[k] = src[i];
#pragma unroll
    for (const float4 &vector : vectors) own = plus(own, vector);
  }
  totals[threadIdx.x] = (own.x + own.y) + (own.z + own.w);
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) totals[threadIdx.x] += totals[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, totals[0]);
}

}  // namespace

void empty_kernel(cudaStream_t stream) { do_nothing<<<1, 1, 0, stream>>>(); }

cudaError_t wait_for_flag(const volatile int *flag, cudaStream_t stream) {
  return launch(wait_for, {stream}, 1, 1, flag);
}

cudaError_t add_digest(std::uint64_t *total, const void *memory, std::size_t bytes, cudaStream_t stream) {
  return launch(digest_words, {stream}, std::min(kOneWave, bytes / 8), kUsualThreads,
                reinterpret_cast<unsigned long long *>(total), static_cast<const std::uint64_t *>(memory), bytes / 8);
}

cudaError_t plain_copy(void *dst, const void *src, std::size_t bytes, const Lane &lane) {
  const std::size_t count = bytes / sizeof(uint4);
  if (lane.most_blocks != 0) return launch(copy_in_few_blocks, lane, groups_of(kLoads, count), 0, dst, src, bytes);
  return launch(copy_vectors, lane, count, kUsualThreads, static_cast<uint4 *>(dst), static_cast<const uint4 *>(src),
                count);
}

cudaError_t plain_read(void *dst, const void *src, std::size_t bytes, cudaStream_t stream) {
  return launch(read_vectors, {stream}, bytes / sizeof(uint4) / kLoads, kUsualThreads, static_cast<unsigned *>(dst),
                static_cast<const uint4 *>(src));
}

cudaError_t plain_total(void *dst, const void *src, std::size_t bytes, const Lane &lane) {
  if (const cudaError_t error = cudaMemsetAsync(dst, 0, sizeof(float), lane.stream); error != cudaSuccess) return error;
  const auto count = static_cast<unsigned>(bytes / sizeof(float4));
  return launch(add_to_total, lane, groups_of(std::size_t{2} * kLoads, count), kUsualThreads, static_cast<float *>(dst),
                static_cast<const float4 *>(src), count);
}

cudaError_t plain_batch(const everyarch_copy_item *items, std::size_t n_items, std::size_t mean_bytes,
                        std::ptrdiff_t second_source, const Lane &lane) {
  const std::size_t thread_bytes = sizeof(float4) * (lane.most_blocks != 0 || mean_bytes >= 1024 ? kLoads : 1);
  unsigned width_bits = 0;
  while ((thread_bytes << width_bits) < mean_bytes && (1U << width_bits) < kUsualThreads) ++width_bits;
  return launch(second_source != 0 ? move_pieces<true> : move_pieces<false>, lane, n_items << width_bits, kUsualThreads,
                items, static_cast<unsigned>(n_items), width_bits, second_source);
}

}  // namespace bench
// NOLINTEND(modernize-avoid-c-arrays)
