#include "bench/peer_kernels.hpp"
#include "bench/peers.hpp"
#include "support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;

class CudaPeers final : public Peers {
 public:
  explicit CudaPeers(cudaStream_t stream) : stream_(stream) {
    require_cuda(cudaEventCreate(&before_));
    require_cuda(cudaEventCreate(&after_));
  }
  ~CudaPeers() override {
    static_cast<void>(cudaEventDestroy(before_));
    static_cast<void>(cudaEventDestroy(after_));
  }

  [[nodiscard]] const char *copy_name() const override { return "cudaMemcpyAsync"; }
  [[nodiscard]] const char *sum_name() const override { return transform_name(); }

  void copy(void *dst, const void *src, std::size_t bytes) const override {
    require_cuda(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDeviceToDevice, stream_));
  }
  void plain_copy(void *dst, const void *src, std::size_t bytes) const override {
    require_cuda(vector_copy(dst, src, bytes, stream_));
  }
  void sum(const Buffers &buffers, const Sum &sum) const override {
    require_cuda(transform_sum(buffers, sum, stream_));
  }

  [[nodiscard]] double seconds(const std::function<void()> &start) const override {
    require_cuda(cudaEventRecord(before_, stream_));
    start();
    require_cuda(cudaEventRecord(after_, stream_));
    require_cuda(cudaEventSynchronize(after_));
    float milliseconds = 0;
    require_cuda(cudaEventElapsedTime(&milliseconds, before_, after_));
    return milliseconds / 1e3;
  }

 private:
  cudaStream_t stream_;
  cudaEvent_t before_ = nullptr;
  cudaEvent_t after_ = nullptr;
};

}  // namespace

std::unique_ptr<Peers> make_cuda_peers(CUstream_st *stream) { return std::make_unique<CudaPeers>(stream); }

}  // namespace bench
