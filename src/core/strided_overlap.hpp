// Whether the rows of a strided copy share bytes.
#pragma once

#include <cstddef>
#include <optional>

#include "core/jobs.hpp"

namespace everyarch {

// If a byte would be written twice: a dimension whose stride is too small to prevent that. Exact.
std::optional<std::size_t> crowded_dimension(const std::ptrdiff_t *strides, const std::size_t *extents,
                                             std::size_t n_dims, std::size_t element_bytes);

// Whether a byte would be both read and written. Exact where both sides have the same strides, in any order and
// direction. For other strides the search is cut short, and may miss an overlap; it never reports one that is not
// there. `job` is `given` with its dimensions merged, after which the same strides may no longer look alike.
bool reads_what_it_writes(const StridedJob &given, const StridedJob &job);

}  // namespace everyarch
