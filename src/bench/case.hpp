// One piece of work, as the library and its peers each do it.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "bench/buffers.hpp"
#include "everyarch.h"

namespace bench {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

using Call = std::function<void()>;

struct Contender {
  std::string name;
  // What this does is not timed; the call that it returns is.
  std::function<Call(const Buffers &)> prepare;
  // For a peer that not every machine has.
  bool (*is_installed)() = nullptr;
};

template <class Action>
Contender contender(const std::string &name, const Action &action) {
  return {name, [action](const Buffers &at) -> Call { return [action, at] { action(at); }; }};
}

enum class Mode {
  kStream,   // back to back, by the GPU's clock
  kGraph,    // the same calls replayed from a graph
  kWall,     // each call until its work is done, by the host's clock
  kEnqueue,  // the calls alone, by the host's clock
  // The same two, but the GPU starts only when all the calls have been made.
  kHeldStream,
  kHeldEnqueue
};

enum class Ceiling { kCopy, kRead, kNone };

// The memory that one buffer spans.
struct Extent {
  std::size_t bytes = 0;
  std::size_t offset = 0;  // past an aligned address
  std::size_t step = 0;    // to the next call's buffer, where that can lie in the gaps of this one
  bool pinned = false;     // in the host's memory
};

struct Case {
  std::string group;
  std::string name;
  std::string type;      // "" for bytes
  std::size_t size = 0;  // the one in the name, or 0
  std::string text;      // the work in full, for contrib/measure/pytorch.py; or ""
  std::vector<Mode> modes;
  std::size_t blocks = 0;      // the limit, or 0
  std::size_t most_calls = 0;  // in a sample, if not the usual number; the held modes make just so many

  Extent dst;
  Extent src;
  std::size_t n_srcs = 1;
  std::size_t traffic = 0;  // bytes read and written
  Ceiling ceiling = Ceiling::kCopy;
  // Whether a dense copy with the same traffic and limit is timed too.
  bool beside_copy = false;

  Contender ours;
  // Each must give our result, unless there is a reference.
  std::vector<Contender> peers;
  // Not timed.
  Contender reference;
  // If not 0, the result is one element of total_type, whose parts may differ by this much.
  double tolerance = 0;
  everyarch_type total_type = EVERYARCH_F32;

  // Whole vectors.
  [[nodiscard]] std::size_t copy_bytes() const { return beside_copy ? (traffic + 31) / 32 * 16 : 0; }
};

using Cases = std::vector<Case>;

std::string size_text(std::size_t bytes);

}  // namespace bench
