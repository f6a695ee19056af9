#pragma once

#include <cuda_runtime_api.h>

#include "bench/work.hpp"

namespace bench {

const char *transform_name();
cudaError_t transform_sum(const Buffers &buffers, const Sum &sum, cudaStream_t stream);
// For aligned buffers of whole 4 KiB pages.
cudaError_t vector_copy(void *dst, const void *src, std::size_t bytes, cudaStream_t stream);

}  // namespace bench
