#pragma once

#include <cuda.h>

#include "context.hpp"

namespace everyarch::cuda {

struct Kernel {
  CUfunction function;
  bool awaits_earlier_work;    // as overlap.cuh does; an older image on a newer GPU does not
  unsigned most_threads;       // in a block
  unsigned most_shared_bytes;  // that a launch can ask for
};

// Loads a kernel into the context now: the driver's lazy loading, at the first launch, can
// deadlock behind a kernel that is waiting for that launch.
Kernel load_kernel(const void *kernel, const Context &context);
// The same, and lets its blocks ask for all the shared memory that the GPU allows.
Kernel load_kernel_with_shared_memory(const void *kernel, const Context &context);

}  // namespace everyarch::cuda
