// Turns a caller's arguments into a job, or refuses them.
#pragma once

#include <cstddef>

#include "core/queue.hpp"

namespace everyarch {

CopyJob checked_copy(void *dst, const void *src, std::size_t bytes);
ReduceJob checked_reduce(void *dst, const void *const *srcs, std::size_t n_srcs, std::size_t count, everyarch_type type,
                         everyarch_op op);

}  // namespace everyarch
