// The makers of GPU cases that serve several groups.
#pragma once

#include <cuda_runtime_api.h>

#include "bench/elements.hpp"
#include "bench/pieces.hpp"
#include "bench/rig.hpp"

namespace bench {

// In a stream and in a graph, against cudaMemcpyAsync.
Case memcpy_case(const Rig &rig, const char *group, std::size_t bytes, cudaMemcpyKind kind = cudaMemcpyDeviceToDevice);
// In a stream and in a graph, against CUB: the maximum of I32, or the sum of another type.
Case scalar_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element);
// In a graph, against peers whose list is already on the device. With two sources it adds F32.
Case captured_case(const Rig &rig, const char *group, const Batch &batch, std::size_t n_srcs, std::size_t blocks);

}  // namespace bench
