__global__ void kernel(int *out) { *out = 5; }
#ifdef __CUDACC_RDC__
__global__ void parent(int *out) { kernel<<<1, 1>>>(out); }
#endif

int plain();
int main() { return plain() != 4; }
