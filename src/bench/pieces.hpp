// Where the pieces of a batch lie.
#pragma once

#include <memory>

#include "bench/case.hpp"

namespace bench {

// Offsets into each side's buffer.
struct Piece {
  std::size_t dst;
  std::size_t src;
  std::size_t bytes;
};

struct Batch {
  std::string name;
  std::size_t size = 0;  // of every piece, or 0
  std::string text;      // for Case::text
  std::shared_ptr<const std::vector<Piece>> pieces;
};

struct Alike {
  std::size_t count;
  std::size_t bytes;
};

// Both sides are alike, and the list is in random order.
// With `bytes` 0: 90% of 16 to 256 B, 9% of 1 to 16 KiB and 1% of 256 KiB to 1 MiB, at any alignment.
Batch shuffled(std::size_t count, std::size_t bytes);
// Into one dense buffer, from arrays in random places that are aligned as by an allocator.
Batch gathered(const std::string &name, const std::vector<Alike> &pattern, std::size_t repeats);
Batch gathered(std::size_t count, std::size_t bytes);

// A piece longer than `most_bytes` becomes several items.
std::vector<everyarch_copy_item> items_at(const Buffers &at, const Batch &batch, std::size_t most_bytes = SIZE_MAX);

}  // namespace bench
