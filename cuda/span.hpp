// Cuts a buffer into vectors and the single elements at its two edges.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bits.hpp"
#include "divisor.hpp"
#include "everyarch.h"
#include "tuning.hpp"

namespace everyarch::cuda {

// Threads take items: those below `vectors` are vectors, and those from `first_edge` are the
// elements of the head and then of the tail.
struct Span {
  std::size_t vectors;
  std::size_t first_edge;
  std::size_t items;
  std::size_t head_bytes;
};

inline std::size_t warps_for(std::size_t items, unsigned items_for_thread) {
  return divide_up(items, std::size_t{kWarp} * items_for_thread);
}

EVERYARCH_INLINE Span span_of_elements(std::size_t count) { return {0, 0, count, 0}; }

// A source that is misaligned against dst is read as the two aligned vectors around each of its own.
// Then both edges are at least a vector long, so that no such read leaves the buffer.
// A compact span is for fewer threads than a warp, and has as few items as can be.
EVERYARCH_INLINE Span make_span(std::uintptr_t dst, std::size_t bytes, std::size_t element_bytes, bool realigns,
                                bool compact = false) {
  const std::size_t margin = realigns ? kVectorBytes : 0;
  const std::size_t head = margin + ((0 - (dst + margin)) & ((compact ? kVectorBytes : kDestinationAlignment) - 1));
  // A complex element that is aligned only to its parts can straddle the vectors.
  if (bytes < head + kVectorBytes + margin || dst % element_bytes != 0) return span_of_elements(bytes / element_bytes);
  const std::size_t vectors = (bytes - head - margin) / kVectorBytes;
  const std::size_t edge_elements = (bytes - vectors * kVectorBytes) / element_bytes;
  // In a warp of their own the edges do not wait behind the last vectors.
  const std::size_t first_edge = edge_elements == 0 || compact ? vectors : (vectors + kWarp - 1) / kWarp * kWarp;
  return {vectors, first_edge, first_edge + edge_elements, head};
}

EVERYARCH_INLINE bool is_misaligned_against(const void *src, const void *dst) {
  return (reinterpret_cast<std::uintptr_t>(src) - reinterpret_cast<std::uintptr_t>(dst)) % kVectorBytes != 0;
}

EVERYARCH_INLINE Span copy_span(const everyarch_copy_item &item) {
  return make_span(reinterpret_cast<std::uintptr_t>(item.dst), item.bytes, 1,
                   is_misaligned_against(item.src, item.dst));
}

}  // namespace everyarch::cuda
