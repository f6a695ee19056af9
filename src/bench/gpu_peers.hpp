// The other ways to do a strided copy or a sum on a GPU.
#pragma once

#include <cuda_runtime_api.h>

#include "bench/case.hpp"
#include "bench/work.hpp"

namespace bench {

std::vector<Contender> gpu_peers(const StridedCopy &copy, cudaStream_t stream);
std::vector<Contender> gpu_peers(const Sum &sum, cudaStream_t stream);

}  // namespace bench
