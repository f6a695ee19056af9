// Accepts or refuses the arguments of copies.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/bits.hpp"
#include "core/jobs.hpp"

namespace everyarch {

// check_copy() for many, with no branch. It errs towards unsound, as for an empty item with null pointers.
class CopySurvey {
 public:
  EVERYARCH_INLINE void add(const everyarch_copy_item &item) {
    const std::uintptr_t distance = address(item.dst) - address(item.src);
    addresses_ |= (address(item.dst) - 1) | (address(item.src) - 1);
    lengths_ |= item.bytes;
    overlaps_ |= (distance - item.bytes) & (0 - distance - item.bytes);
  }
  // In the lowest quarter of the address space nothing wraps, so a top bit is a sign.
  [[nodiscard]] bool all_sound() const {
    return (addresses_ | lengths_) <= UINTPTR_MAX / 4 && overlaps_ <= UINTPTR_MAX / 2;
  }
  // Both for powers of two.
  [[nodiscard]] bool all_shorter_than(std::size_t bytes) const { return lengths_ < bytes; }
  [[nodiscard]] bool all_start_at_most(std::uintptr_t limit) const { return addresses_ < limit; }

 private:
  std::uintptr_t addresses_ = 0;
  std::size_t lengths_ = 0;
  std::uintptr_t overlaps_ = 0;
};

void check_copy(const everyarch_copy_item &item);
void check_copies(const everyarch_copy_item *items, std::size_t n_items);

// Empty work has row_bytes 0, and a plain copy n_dims 0.
StridedJob checked_strided_copy(void *dst, const std::ptrdiff_t *dst_strides, const void *src,
                                const std::ptrdiff_t *src_strides, const std::size_t *extents, std::size_t n_dims,
                                std::size_t element_bytes);

}  // namespace everyarch
