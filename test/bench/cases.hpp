// The rows of the benchmark.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "bench/peers.hpp"

namespace bench {

using Action = std::function<void(const Buffers &)>;

struct Case {
  std::string group;
  std::string name;
  std::size_t bytes;  // of each buffer
  std::size_t n_srcs;
  std::size_t dst_offset;
  std::size_t src_offset;
  Action ours;
  Action peer;
  std::string peer_name;
};

std::vector<Case> list_cases(everyarch_queue *queue, const Peers &peers, const std::vector<std::size_t> &sizes);

std::string size_text(std::size_t bytes);

}  // namespace bench
