// A strided copy as the loops that someone would write for that one shape.
#pragma once

#include "bench/buffers.hpp"
#include "bench/work.hpp"

namespace bench {

struct LoopNest {
  explicit LoopNest(const StridedCopy &copy);

  [[nodiscard]] std::byte *dst(const Buffers &at) const { return at.dst + dst_origin; }
  [[nodiscard]] const std::byte *src(const Buffers &at) const {
    return static_cast<const std::byte *>(at.srcs[0]) + src_origin;
  }
  // The loop along which the source is densest. Any but 0 makes the copy a transpose.
  [[nodiscard]] std::size_t densest_in_source() const;

  std::ptrdiff_t dst_origin;
  std::ptrdiff_t src_origin;
  std::size_t word_bytes;  // the widest power of two, up to 16, that every access can have
  // Merged where they can be, with the destination's densest first. Their strides count words.
  std::vector<Dimension> loops;
};

}  // namespace bench
