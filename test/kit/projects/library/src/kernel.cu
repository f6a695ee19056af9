#include <config.h>

#include "answer.h"
#ifdef __CUDA_ARCH__
#include "device_only.cuh"
#endif

// Internal, because nvcc names such symbols differently from run to run unless told not to.
static __global__ void scale(int *values) {
#ifdef __CUDA_ARCH__
  values[threadIdx.x] *= kFactor;
#endif
}

// Links like a real launch, but needs no GPU to run.
int *volatile device_values = nullptr;

int answer() {
  if (device_values != nullptr) scale<<<1, 32>>>(device_values);
  return ANSWER;
}
