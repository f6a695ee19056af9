// Cuts a buffer into vectors and the single elements at its two edges.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "tuning.hpp"

namespace everyarch::cuda {

// Each thread takes one item: items below `vectors` are vectors, and those from `first_edge` are the
// elements of the head and then of the tail.
struct Span {
  std::size_t vectors;
  std::size_t first_edge;
  std::size_t items;
  std::size_t head_bytes;
};

// A source that is misaligned against dst is read as the two aligned vectors around each of its own.
// Then both edges are at least a vector long, so that no such read leaves the buffer.
inline Span make_span(std::uintptr_t dst, std::size_t bytes, std::size_t element_bytes, bool realigns) {
  constexpr std::size_t warp = 32;
  const std::size_t margin = realigns ? kVectorBytes : 0;
  const std::size_t head = std::min<std::size_t>(bytes, margin + (0 - (dst + margin)) % kDestinationAlignment);
  const std::size_t vectors = (bytes - head - std::min(bytes - head, margin)) / kVectorBytes;
  const std::size_t edge_elements = (bytes - vectors * kVectorBytes) / element_bytes;
  // In a warp of their own the edges do not wait behind the last vectors.
  const std::size_t first_edge = edge_elements == 0 ? vectors : (vectors + warp - 1) / warp * warp;
  return {vectors, first_edge, first_edge + edge_elements, head};
}

inline bool is_misaligned_against(const void *src, const void *dst) {
  return (reinterpret_cast<std::uintptr_t>(src) - reinterpret_cast<std::uintptr_t>(dst)) % kVectorBytes != 0;
}

}  // namespace everyarch::cuda
