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

}  // namespace everyarch::cuda
