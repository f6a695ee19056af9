#include <cuda_bf16.h>

#include <cstdint>
#include <utility>

#include "bench/peer_kernels.hpp"

// CUB has had DeviceTransform since CUDA 12.8.
#if __has_include(<cub/device/device_transform.cuh>)
#define HAVE_DEVICE_TRANSFORM
// The CUB and Thrust of CUDA 12.9 name a namespace after all architectures, and fail on the 19 that it lists.
#define CUB_DISABLE_NAMESPACE_MAGIC
#define CUB_IGNORE_NAMESPACE_MAGIC_ERROR
#define THRUST_DISABLE_ABI_NAMESPACE
#define THRUST_IGNORE_ABI_NAMESPACE_ERROR
#include <cub/device/device_transform.cuh>
#endif

namespace bench {
namespace {

constexpr unsigned kThreads = 256;

template <class Wide>
struct Add {
  template <class T, class... Rest>
  __device__ T operator()(T first, Rest... rest) const {
    return static_cast<T>((static_cast<Wide>(first) + ... + static_cast<Wide>(rest)));
  }
};

#ifndef HAVE_DEVICE_TRANSFORM
template <class Operator, class T, class... Sources>
__global__ void transform_kernel(T *dst, std::size_t count, Sources... srcs) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < count) dst[i] = Operator{}(srcs[i]...);
}
#endif

template <class T, class Wide, std::size_t... Index>
cudaError_t transform(const Buffers &buffers, std::size_t count, cudaStream_t stream,
                      std::index_sequence<Index...> /*sources*/) {
  T *const dst = reinterpret_cast<T *>(buffers.dst);
#ifdef HAVE_DEVICE_TRANSFORM
  return cub::DeviceTransform::Transform(::cuda::std::make_tuple(static_cast<const T *>(buffers.srcs[Index])...), dst,
                                         static_cast<int>(count), Add<Wide>{}, stream);
#else
  const auto blocks = static_cast<unsigned>((count + kThreads - 1) / kThreads);
  transform_kernel<Add<Wide>>
      <<<blocks, kThreads, 0, stream>>>(dst, count, static_cast<const T *>(buffers.srcs[Index])...);
  return cudaGetLastError();
#endif
}

template <class T, class Wide>
cudaError_t transform(const Buffers &buffers, const Sum &sum, cudaStream_t stream) {
  if (sum.n_srcs == 2) return transform<T, Wide>(buffers, sum.count, stream, std::make_index_sequence<2>{});
  if (sum.n_srcs == 4) return transform<T, Wide>(buffers, sum.count, stream, std::make_index_sequence<4>{});
  return transform<T, Wide>(buffers, sum.count, stream, std::make_index_sequence<8>{});
}

__global__ void vector_copy_kernel(uint4 *dst, const uint4 *src) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  dst[i] = src[i];
}

}  // namespace

const char *transform_name() {
#ifdef HAVE_DEVICE_TRANSFORM
  return "cub::DeviceTransform";
#else
  return "plain kernel (old CUB)";
#endif
}

cudaError_t transform_sum(const Buffers &buffers, const Sum &sum, cudaStream_t stream) {
  if (sum.type == EVERYARCH_F32) return transform<float, float>(buffers, sum, stream);
  if (sum.type == EVERYARCH_BF16) return transform<__nv_bfloat16, float>(buffers, sum, stream);
  return transform<std::uint32_t, std::uint32_t>(buffers, sum, stream);
}

cudaError_t vector_copy(void *dst, const void *src, std::size_t bytes, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(bytes / sizeof(uint4) / kThreads);
  vector_copy_kernel<<<blocks, kThreads, 0, stream>>>(static_cast<uint4 *>(dst), static_cast<const uint4 *>(src));
  return cudaGetLastError();
}

}  // namespace bench
