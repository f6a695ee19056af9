// cuBLAS's transpose. The library is opened at first use, so that the benchmark starts without it.
#pragma once

#include <cuda_runtime_api.h>

#include "bench/case.hpp"
#include "bench/loop_nest.hpp"

namespace bench {

// Adds geam if the copy is a transpose of one matrix, with elements of 4, 8 or 16 bytes.
void add_cublas_peer(std::vector<Contender> &peers, const LoopNest &nest, cudaStream_t stream);

}  // namespace bench
