// The program that each example of the kit builds.
#include <cstdio>

__global__ void saxpy(float a, const float *x, float *y) { y[threadIdx.x] += a * x[threadIdx.x]; }

int main() {
  float *values = nullptr;
  cudaError_t error = cudaMallocHost(&values, 2 * sizeof(float));
  if (error == cudaSuccess) {
    values[0] = 20;
    values[1] = 2;
    saxpy<<<1, 1>>>(2, &values[0], &values[1]);
    error = cudaGetLastError();
  }
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  if (error != cudaSuccess) {
    std::fprintf(stderr, "saxpy: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("%g\n", values[1]);
  return 0;
}
