#include <cstdio>

#ifndef TEXT
#define TEXT "nothing"
#endif

__global__ void first(int *out) { *out = sizeof TEXT; }

int main() { std::printf("%s %s %s %ld %s\n", FROM_CPP, FROM_CXX, FROM_NVCC, __cplusplus, TEXT); }
