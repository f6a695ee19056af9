#pragma once

#include <cuda.h>

namespace everyarch::cuda {

// Loads a kernel into the current context now: the driver's lazy loading, at the first launch, can
// deadlock behind a kernel that is waiting for that launch.
CUfunction load_kernel(const void *kernel, CUdevice device);

}  // namespace everyarch::cuda
