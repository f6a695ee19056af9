#include "bench/gpu_peers.hpp"

#include <algorithm>

#include "bench/cub_peers.hpp"
#include "bench/cublas_peer.hpp"
#include "bench/plain_kernels.hpp"
#include "bench/support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;

// A tile needs this many words each way to be of use, and a thread runs a loop of at most that many.
constexpr std::size_t kFewestForTiles = 8;
constexpr std::size_t kMostChannels = 64;

Contender word_by_word(const char *name, const LoopNest &nest, const Lane &lane) {
  return {name, [=](const Buffers &at) -> Call { return [=] { require_cuda(plain_strided(at, nest, lane)); }; }};
}

// The first loop is the destination's densest, and the second the source's.
void add_transposers(std::vector<Contender> &peers, LoopNest nest, cudaStream_t stream) {
  std::vector<Dimension> &loops = nest.loops;
  const std::size_t shorter = std::min(loops[0].extent, loops[1].extent);
  add_cublas_peer(peers, nest, stream);
  if (shorter >= kFewestForTiles)
    peers.push_back(contender("plain tiles", [=](const Buffers &at) { require_cuda(plain_tiles(at, nest, stream)); }));
  if (shorter > kMostChannels) return;
  std::swap(loops[0], loops[1]);
  peers.push_back(word_by_word("plain scatter", nest, {stream}));
  const auto channels = loops.begin() + (loops[0].extent == shorter ? 0 : 1);
  std::rotate(channels, channels + 1, loops.end());
  peers.push_back(contender("plain pixels", [=](const Buffers &at) { require_cuda(plain_pixels(at, nest, stream)); }));
}

}  // namespace

std::vector<Contender> gpu_peers(const StridedCopy &copy, cudaStream_t stream) {
  LoopNest nest(copy);
  std::vector<Contender> peers{word_by_word("plain kernel", nest, {stream, copy.blocks})};
  if (const std::size_t densest = nest.densest_in_source(); densest != 0 && copy.blocks == 0) {
    std::swap(nest.loops[1], nest.loops[densest]);
    add_transposers(peers, nest, stream);
  }
  return peers;
}

std::vector<Contender> gpu_peers(const Sum &sum, cudaStream_t stream) {
  std::vector<Contender> peers;
  const auto add_plain = [&](const char *name, bool in_vectors) {
    peers.push_back(contender(name, [=](const Buffers &at) { require_cuda(plain_sums(at, sum, in_vectors, stream)); }));
  };
  const bool aligned = (sum.dst_offset | sum.src_offset | sum.dst_stride | sum.src_stride | sum.bytes()) % 16 == 0;
  if (aligned) add_plain("plain kernel", true);
  if (!aligned || sum.n_srcs > kMostSources) add_plain("plain kernel by element", false);
  if (cub_peers::has_transform() && sum.blocks == 0 && sum.n_dsts == 1 &&
      (sum.n_srcs == 2 || sum.n_srcs == 4 || sum.n_srcs == 8))
    peers.push_back(contender("cub::DeviceTransform", [=](Buffers at) {
      for (std::size_t i = 1; i < sum.n_srcs; ++i)
        at.srcs.at(i) = static_cast<const std::byte *>(at.srcs[0]) + i * sum.src_stride;
      require_cuda(cub_peers::sum(at, sum.n_srcs, sum.count, sum.type, stream));
    }));
  return peers;
}

}  // namespace bench
