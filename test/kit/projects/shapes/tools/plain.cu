__global__ void plain_kernel(int *out) { *out = 4; }

int plain() { return 4; }
