__global__ void kernel(int *out) { *out = 5; }

int plain();
int main() { return plain() != 4; }
