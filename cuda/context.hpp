// Which CUDA context a queue works in, and how it gets there without moving the caller.
#pragma once

#include <cuda.h>

namespace everyarch::cuda {

// The legacy and per-thread streams exist in every context.
inline bool is_special(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

CUcontext context_of(CUstream stream);

class Context {
 public:
  Context(int ordinal, CUstream stream);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  [[nodiscard]] CUcontext handle() const { return handle_; }
  [[nodiscard]] CUdevice device() const { return device_; }

 private:
  CUdevice device_ = 0;
  CUcontext handle_ = nullptr;
  bool retained_ = false;
};

class CurrentContext {
 public:
  explicit CurrentContext(CUcontext context);
  CurrentContext(const CurrentContext &) = delete;
  CurrentContext &operator=(const CurrentContext &) = delete;
  ~CurrentContext();

 private:
  decltype(&cuCtxPopCurrent) pop_ = nullptr;
};

// A capture in global mode, on any thread, is destroyed when this thread allocates, frees or waits. What a
// queue does of those has nothing to do with a capture, and this says so to the driver.
class OutsideCaptures {
 public:
  OutsideCaptures();
  OutsideCaptures(const OutsideCaptures &) = delete;
  OutsideCaptures &operator=(const OutsideCaptures &) = delete;
  ~OutsideCaptures();

 private:
  decltype(&cuThreadExchangeStreamCaptureMode) exchange_;
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace everyarch::cuda
