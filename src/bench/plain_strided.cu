// The kernels for strided copies. They divide by multiplying, as the compiler does in a kernel for one shape.
#include "bench/plain_launch.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array is not for device code
namespace bench {
namespace {

// The dimensions, and the words of an element.
constexpr unsigned kMostAxes = EVERYARCH_MAX_DIMENSIONS + 1;

struct Axis {
  unsigned extent = 1;
  unsigned multiplier = 1;
  unsigned shift = 0;
  int dst_stride = 0;
  int src_stride = 0;
};

Axis axis_of(const Dimension &loop) {
  unsigned shift = 0;
  while ((std::size_t{1} << shift) < loop.extent) ++shift;
  const std::size_t multiplier = (((std::size_t{1} << shift) - loop.extent) << 32) / loop.extent + 1;
  return {static_cast<unsigned>(loop.extent), static_cast<unsigned>(multiplier), shift,
          static_cast<int>(loop.dst_stride), static_cast<int>(loop.src_stride)};
}

struct Place {
  int dst;
  int src;
};

// Some of the loops, as one index below 2^31.
struct Space {
  Space(const LoopNest &nest, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      axes[i - first] = axis_of(nest.loops[i]);
      count *= axes[i - first].extent;
    }
  }

  template <unsigned kAxes>
  __device__ Place locate(unsigned index) const {
    Place place{0, 0};
#pragma unroll
    for (unsigned i = 0; i < kAxes; ++i) {
      const unsigned rest = i + 1 == kAxes ? 0 : (__umulhi(index, axes[i].multiplier) + index) >> axes[i].shift;
      const auto steps = static_cast<int>(index - rest * axes[i].extent);
      place = {place.dst + steps * axes[i].dst_stride, place.src + steps * axes[i].src_stride};
      index = rest;
    }
    return place;
  }

  Axis axes[kMostAxes];
  unsigned count = 1;
};

template <class Word, unsigned kAxes, unsigned kLoads>
__global__ __launch_bounds__(kMostThreads) void copy_words(Word *dst, const Word *src, Space space) {
  for (unsigned first = blockIdx.x * blockDim.x * kLoads + threadIdx.x; first < space.count;
       first += gridDim.x * blockDim.x * kLoads) {
    Word words[kLoads];
    int places[kLoads];
#pragma unroll
    for (unsigned k = 0; k < kLoads; ++k) {
      const Place place = space.locate<kAxes>(min(first + k * blockDim.x, space.count - 1));
      words[k] = src[place.src];
      places[k] = place.dst;
    }
#pragma unroll
    for (unsigned k = 0; k < kLoads; ++k)
      if (first + k * blockDim.x < space.count) dst[places[k]] = words[k];
  }
}

template <class Word>
__global__ void copy_pixels(Word *__restrict__ dst, const Word *__restrict__ src, Space pixels, Axis channels) {
  constexpr int kLoads = 8;
  const unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= pixels.count) return;
  const Place place = pixels.locate<kMostAxes - 1>(pixel);
  const auto count = static_cast<int>(channels.extent);
  for (int first = 0; first < count; first += kLoads) {
    Word words[kLoads] = {};
#pragma unroll
    for (int k = 0; k < kLoads; ++k)
      if (first + k < count) words[k] = src[place.src + (first + k) * channels.src_stride];
#pragma unroll
    for (int k = 0; k < kLoads; ++k)
      if (first + k < count) dst[place.dst + (first + k) * channels.dst_stride] = words[k];
  }
}

template <class Word>
constexpr unsigned kTileSide = sizeof(Word) <= 4 ? 64 : 32;

template <class Word>
__global__ void copy_tiles(Word *__restrict__ dst, const Word *__restrict__ src, Axis written, Axis read,
                           Space planes) {
  constexpr unsigned kSide = kTileSide<Word>;
  constexpr unsigned kRows = kUsualThreads / kSide;
  // The padding keeps a column's words in different banks.
  __shared__ Word tile[kSide][kSide + (sizeof(Word) < 4 ? 4 / sizeof(Word) : 1)];
  const unsigned tiles_read = (read.extent + kSide - 1) / kSide;
  const unsigned tiles_written = (written.extent + kSide - 1) / kSide;
  const unsigned first_read = blockIdx.x % tiles_read * kSide;
  const unsigned first_written = blockIdx.x / tiles_read % tiles_written * kSide;
  const Place plane = planes.locate<kMostAxes - 2>(blockIdx.x / tiles_read / tiles_written);
  const unsigned column = threadIdx.x % kSide;
#pragma unroll
  for (unsigned k = 0; k < kSide / kRows; ++k) {
    const unsigned row = threadIdx.x / kSide + k * kRows;
    if (first_written + row < written.extent && first_read + column < read.extent)
      tile[row][column] = src[plane.src + static_cast<int>(first_written + row) * written.src_stride +
                              static_cast<int>(first_read + column) * read.src_stride];
  }
  __syncthreads();
#pragma unroll
  for (unsigned k = 0; k < kSide / kRows; ++k) {
    const unsigned row = threadIdx.x / kSide + k * kRows;
    if (first_written + column < written.extent && first_read + row < read.extent)
      dst[plane.dst + static_cast<int>(first_written + column) * written.dst_stride +
          static_cast<int>(first_read + row) * read.dst_stride] = tile[column][row];
  }
}

// Calls the action with both sides' first words.
template <class Action>
cudaError_t with_words(const Buffers &at, const LoopNest &nest, Action action) {
  const auto as = [&](auto word) {
    return action(reinterpret_cast<decltype(word) *>(nest.dst(at)),
                  reinterpret_cast<const decltype(word) *>(nest.src(at)));
  };
  if (nest.word_bytes == 1) return as(std::uint8_t{});
  if (nest.word_bytes == 2) return as(std::uint16_t{});
  if (nest.word_bytes == 4) return as(std::uint32_t{});
  return nest.word_bytes == 8 ? as(uint2{}) : as(uint4{});
}

template <class Word>
cudaError_t launch_words(Word *dst, const Word *src, const LoopNest &nest, const Lane &lane) {
  constexpr unsigned kLoads = sizeof(Word) <= 4 ? 8 : 4;
  const std::size_t n_loops = nest.loops.size();
  const Space space(nest, 0, n_loops);
  if (lane.most_blocks == 0 && (sizeof(Word) == sizeof(uint4) || space.count <= kOneWave))
    return launch(n_loops <= 2 ? copy_words<Word, 2, 1> : copy_words<Word, kMostAxes, 1>, lane, space.count,
                  kUsualThreads, dst, src, space);
  return launch(n_loops <= 2   ? copy_words<Word, 2, kLoads>
                : n_loops == 3 ? copy_words<Word, 3, kLoads>
                               : copy_words<Word, kMostAxes, kLoads>,
                lane, groups_of(kLoads, space.count), kUsualThreads, dst, src, space);
}

template <class Word>
cudaError_t launch_pixels(Word *dst, const Word *src, const LoopNest &nest, cudaStream_t stream) {
  const Space pixels(nest, 0, nest.loops.size() - 1);
  return launch(copy_pixels<Word>, {stream}, pixels.count, kUsualThreads, dst, src, pixels, axis_of(nest.loops.back()));
}

template <class Word>
cudaError_t launch_tiles(Word *dst, const Word *src, const LoopNest &nest, cudaStream_t stream) {
  const Space planes(nest, 2, nest.loops.size());
  const std::size_t tiles = groups_of(kTileSide<Word>, nest.loops[0].extent) *
                            groups_of(kTileSide<Word>, nest.loops[1].extent) * planes.count;
  return launch(copy_tiles<Word>, {stream}, tiles * kUsualThreads, kUsualThreads, dst, src, axis_of(nest.loops[0]),
                axis_of(nest.loops[1]), planes);
}

}  // namespace

cudaError_t plain_strided(const Buffers &at, const LoopNest &nest, const Lane &lane) {
  return with_words(at, nest, [&](auto *dst, const auto *src) { return launch_words(dst, src, nest, lane); });
}

cudaError_t plain_pixels(const Buffers &at, const LoopNest &nest, cudaStream_t stream) {
  return with_words(at, nest, [&](auto *dst, const auto *src) { return launch_pixels(dst, src, nest, stream); });
}

cudaError_t plain_tiles(const Buffers &at, const LoopNest &nest, cudaStream_t stream) {
  return with_words(at, nest, [&](auto *dst, const auto *src) { return launch_tiles(dst, src, nest, stream); });
}

}  // namespace bench
// NOLINTEND(modernize-avoid-c-arrays)
