#include "context.hpp"

#include "core/failure.hpp"
#include "driver.hpp"

namespace everyarch::cuda {
namespace {

CUcontext current_context() {
  CUcontext context = nullptr;
  check(driver().current_context(&context), "asking for the current context");
  return context;
}

CUdevice device_of(CUcontext context) {
  const CurrentContext current(context);
  CUdevice device = 0;
  check(driver().current_device(&device), "asking for a context's device");
  return device;
}

}  // namespace

CUcontext context_of(CUstream stream) {
  CUcontext context = nullptr;
  check(driver().stream_context(stream, &context), "asking for the stream's context");
  return context;
}

Context::Context(int ordinal, CUstream stream) {
  if (ordinal < 0) refuse("device is ", ordinal, ", but devices are numbered from 0.");
  int count = 0;
  check(driver().device_count(&count), "counting GPUs");
  if (ordinal >= count)
    fail(EVERYARCH_ERROR_NO_DEVICE, "there is no device ", ordinal, ": this process sees ", count,
         ", numbered from 0. Check CUDA_VISIBLE_DEVICES.");
  check(driver().device(&device_, ordinal), "asking for the device");

  handle_ = is_special(stream) ? current_context() : context_of(stream);
  if (handle_ != nullptr && device_of(handle_) == device_) return;
  if (!is_special(stream))
    refuse("the stream belongs to device ", device_of(handle_), ", not to device ", ordinal, ".");
  check(driver().retain_primary(&handle_, device_), "starting the device's primary context");
  retained_ = true;
}

Context::~Context() {
  if (retained_ && !was_forked()) driver().release_primary(device_);
}

CurrentContext::CurrentContext(CUcontext context) {
  if (current_context() == context) return;
  check(driver().push_context(context), "entering the queue's context");
  pop_ = driver().pop_context;
}

CurrentContext::~CurrentContext() {
  CUcontext popped = nullptr;
  if (pop_ != nullptr) pop_(&popped);
}

OutsideCaptures::OutsideCaptures() : exchange_(driver().exchange_capture_mode) { exchange_(&mode_); }

OutsideCaptures::~OutsideCaptures() { exchange_(&mode_); }

}  // namespace everyarch::cuda
