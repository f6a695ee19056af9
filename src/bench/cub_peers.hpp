// CUB, behind plain declarations. With a null `scratch`, a call only sets scratch_bytes to what it needs.
#pragma once

#include <cuda_runtime_api.h>

#include "bench/buffers.hpp"
#include "everyarch.h"

namespace bench::cub_peers {

// Older toolkits lack these two, and they then fail.
bool has_transform();
bool has_batched_copy();

// Of 2, 4 or 8 sources of F32, BF16 or I8.
cudaError_t sum(const Buffers &at, std::size_t n_srcs, std::size_t count, everyarch_type type, cudaStream_t stream);
// The F32 sum of F32 or BF16, the sum of C64 or C128, or the maximum of I32.
cudaError_t total(void *scratch, std::size_t &scratch_bytes, const Buffers &at, std::size_t count, everyarch_type type,
                  cudaStream_t stream);
cudaError_t copy_batch(void *scratch, std::size_t &scratch_bytes, const everyarch_copy_item *on_device,
                       std::size_t n_items, cudaStream_t stream);

}  // namespace bench::cub_peers
