// The shape of a plain kernel's launch.
#pragma once

#include <algorithm>
#include <cstddef>

#include "bench/plain_kernels.hpp"

namespace bench {

inline constexpr unsigned kUsualThreads = 256;
inline constexpr unsigned kMostThreads = 1024;
// About as many threads as a large GPU runs at once. Less work is spread out, at one load a thread.
inline constexpr std::size_t kOneWave = std::size_t{256} * 1024;

// For a kernel that loops over its grid. Under a limit, the blocks are as large as they can be.
template <class... Parameters, class... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), const Lane &lane, std::size_t threads_wanted, unsigned usual_threads,
                   Arguments... arguments) {
  const unsigned threads = lane.most_blocks != 0 ? kMostThreads : usual_threads;
  const std::size_t wanted = (threads_wanted + threads - 1) / threads;
  const auto blocks = static_cast<unsigned>(lane.most_blocks != 0 ? std::min(wanted, lane.most_blocks) : wanted);
  kernel<<<blocks, threads, 0, lane.stream>>>(arguments...);
  return cudaGetLastError();
}

constexpr std::size_t groups_of(std::size_t size, std::size_t count) { return (count + size - 1) / size; }

}  // namespace bench
