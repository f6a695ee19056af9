#include <cstdio>

#ifndef TEXT
#define TEXT "nothing"
#endif

__global__ void first(int *out) { *out = sizeof TEXT; }

int main(int argc, char **) {  // A division, so that a sanitiser has something to need its library for.
  if (1 / argc == 1) std::printf("%s %s %s %ld %s\n", FROM_CPP, FROM_CXX, FROM_NVCC, __cplusplus, TEXT);
}
