// Accepts or refuses the arguments of copies.
#pragma once

#include <cstddef>

#include "core/jobs.hpp"

namespace everyarch {

void check_copy(const everyarch_copy_item &item);

// With as few dimensions and as long rows as the strides allow; empty work has row_bytes 0.
StridedJob checked_strided_copy(void *dst, const std::ptrdiff_t *dst_strides, const void *src,
                                const std::ptrdiff_t *src_strides, const std::size_t *extents, std::size_t n_dims,
                                std::size_t element_bytes);

}  // namespace everyarch
