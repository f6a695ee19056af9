#include "kernels.hpp"
#include "vectors.cuh"

namespace everyarch::cuda {

__global__ void __launch_bounds__(kBlockThreads) copy(const CopyArguments arguments) {
  for_each_item<1>(
      arguments.span,
      [&](std::size_t vector) {
        VectorLoad load;
        load.start(arguments.src, vector);
        reinterpret_cast<uint4 *>(arguments.dst)[vector] = load.finish<1>();
      },
      [&](std::ptrdiff_t offset) { arguments.dst[offset] = arguments.src[offset]; });
}

const void *copy_kernel() { return reinterpret_cast<const void *>(copy); }

}  // namespace everyarch::cuda
