__global__ void inner_kernel(int *out) { *out = 3; }

extern "C" int inner() { return 300; }
