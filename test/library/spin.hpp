#pragma once

#include <cuda_runtime_api.h>

// Starts a kernel that waits some seconds for *flag to be set, and then copies it to *seen.
cudaError_t spin_until_set(const int *flag, int *seen, cudaStream_t stream);
