__device__ int from_b() { return 2; }

extern "C" int in_b() { return 20; }
