// The CUB and Thrust of CUDA 12.9 name a namespace after all architectures, and fail on the 19 that it lists.
#define CUB_DISABLE_NAMESPACE_MAGIC
#define CUB_IGNORE_NAMESPACE_MAGIC_ERROR
#define THRUST_DISABLE_ABI_NAMESPACE
#define THRUST_IGNORE_ABI_NAMESPACE_ERROR

// The CUB of CUDA 12.0 does not mark its headers as the system's.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wconversion"
#include <cuda_bf16.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <utility>

#include "bench/cub_peers.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#define HAVE_TRANSFORM true
#include <cub/device/device_transform.cuh>
#else
#define HAVE_TRANSFORM false
#endif
#if __has_include(<cub/device/device_memcpy.cuh>)
#define HAVE_BATCHED_COPY true
#include <cub/device/device_memcpy.cuh>
#else
#define HAVE_BATCHED_COPY false
#endif
#pragma GCC diagnostic pop

namespace bench::cub_peers {

bool has_transform() { return HAVE_TRANSFORM; }
bool has_batched_copy() { return HAVE_BATCHED_COPY; }

#if HAVE_TRANSFORM
template <class Wide>
struct Add {
  template <class T, class... Rest>
  __device__ T operator()(T first, Rest... rest) const {
    return static_cast<T>((static_cast<Wide>(first) + ... + static_cast<Wide>(rest)));
  }
};

template <class T, class Wide, std::size_t... Index>
cudaError_t transform(const Buffers &at, std::size_t count, cudaStream_t stream,
                      std::index_sequence<Index...> /*sources*/) {
  return cub::DeviceTransform::Transform(::cuda::std::make_tuple(static_cast<const T *>(at.srcs[Index])...),
                                         reinterpret_cast<T *>(at.dst), static_cast<int>(count), Add<Wide>{}, stream);
}

template <class T, class Wide>
cudaError_t transform(const Buffers &at, std::size_t n_srcs, std::size_t count, cudaStream_t stream) {
  if (n_srcs == 2) return transform<T, Wide>(at, count, stream, std::make_index_sequence<2>{});
  if (n_srcs == 4) return transform<T, Wide>(at, count, stream, std::make_index_sequence<4>{});
  return transform<T, Wide>(at, count, stream, std::make_index_sequence<8>{});
}

cudaError_t sum(const Buffers &at, std::size_t n_srcs, std::size_t count, everyarch_type type, cudaStream_t stream) {
  if (type == EVERYARCH_F32) return transform<float, float>(at, n_srcs, count, stream);
  if (type == EVERYARCH_BF16) return transform<__nv_bfloat16, float>(at, n_srcs, count, stream);
  return transform<std::uint8_t, unsigned>(at, n_srcs, count, stream);
}
#else
cudaError_t sum(const Buffers &, std::size_t, std::size_t, everyarch_type, cudaStream_t) {
  return cudaErrorNotSupported;
}
#endif

struct AddComplex {
  template <class Complex>
  __host__ __device__ Complex operator()(const Complex &a, const Complex &b) const {
    return {a.x + b.x, a.y + b.y};
  }
};

template <class Complex>
cudaError_t complex_total(void *scratch, std::size_t &scratch_bytes, const Buffers &at, int count,
                          cudaStream_t stream) {
  return cub::DeviceReduce::Reduce(scratch, scratch_bytes, static_cast<const Complex *>(at.srcs[0]),
                                   reinterpret_cast<Complex *>(at.dst), count, AddComplex{}, Complex{}, stream);
}

cudaError_t total(void *scratch, std::size_t &scratch_bytes, const Buffers &at, std::size_t count, everyarch_type type,
                  cudaStream_t stream) {
  const auto n = static_cast<int>(count);
  if (type == EVERYARCH_C64) return complex_total<float2>(scratch, scratch_bytes, at, n, stream);
  if (type == EVERYARCH_C128) return complex_total<double2>(scratch, scratch_bytes, at, n, stream);
  if (type == EVERYARCH_I32)
    return cub::DeviceReduce::Max(scratch, scratch_bytes, static_cast<const int *>(at.srcs[0]),
                                  reinterpret_cast<int *>(at.dst), n, stream);
  auto *const dst = reinterpret_cast<float *>(at.dst);
  if (type == EVERYARCH_F32)
    return cub::DeviceReduce::Sum(scratch, scratch_bytes, static_cast<const float *>(at.srcs[0]), dst, n, stream);
  return cub::DeviceReduce::Reduce(scratch, scratch_bytes, static_cast<const __nv_bfloat16 *>(at.srcs[0]), dst, n,
                                   ::cuda::std::plus<float>{}, 0.0F, stream);
}

#if HAVE_BATCHED_COPY
struct DestinationOf {
  __host__ __device__ void *operator()(const everyarch_copy_item &item) const { return item.dst; }
};
struct SourceOf {
  __host__ __device__ void *operator()(const everyarch_copy_item &item) const { return const_cast<void *>(item.src); }
};
struct BytesOf {
  __host__ __device__ unsigned operator()(const everyarch_copy_item &item) const {
    return static_cast<unsigned>(item.bytes);
  }
};

// It reads the caller's list as it is, so that the host has nothing to rearrange.
cudaError_t copy_batch(void *scratch, std::size_t &scratch_bytes, const everyarch_copy_item *on_device,
                       std::size_t n_items, cudaStream_t stream) {
  return cub::DeviceMemcpy::Batched(scratch, scratch_bytes, thrust::make_transform_iterator(on_device, SourceOf{}),
                                    thrust::make_transform_iterator(on_device, DestinationOf{}),
                                    thrust::make_transform_iterator(on_device, BytesOf{}),
                                    static_cast<unsigned>(n_items), stream);
}
#else
cudaError_t copy_batch(void *, std::size_t &, const everyarch_copy_item *, std::size_t, cudaStream_t) {
  return cudaErrorNotSupported;
}
#endif

}  // namespace bench::cub_peers
