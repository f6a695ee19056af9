__device__ int from_b();
__global__ void calls_b(int *out) { *out = from_b(); }

extern "C" int in_b();
extern "C" int inner();
extern "C" int total() { return 1 + in_b() + inner(); }
