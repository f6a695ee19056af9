#include "spin.hpp"

namespace {

__global__ void spin(const volatile int *flag, int *seen) {
  const long long start = clock64();
  while (*flag == 0 && clock64() - start < 10'000'000'000) {
  }
  *seen = *flag;
}

}  // namespace

cudaError_t spin_until_set(const int *flag, int *seen, cudaStream_t stream) {
  spin<<<1, 1, 0, stream>>>(flag, seen);
  return cudaGetLastError();
}
