#include "workspace.hpp"

#include "core/bits.hpp"
#include "driver.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {
namespace {

// The widest accumulator. The count of finished blocks has the first slot.
constexpr std::size_t kSlotBytes = 16;

}  // namespace

Workspace::Workspace(const Context &context)
    : context_(context.handle()),
      most_blocks_(static_cast<std::size_t>(attribute_of(context.device(), CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)) *
                   kScalarBlocksPerMultiprocessor) {
  try {
    acquire();
  } catch (...) {
    release();
    throw;
  }
}

Workspace::~Workspace() {
  if (!was_forked()) release();
}

void Workspace::acquire() {
  const CurrentContext current(context_);
  for (Turn &turn : turns_) check(driver().create_event(&turn.ended, CU_EVENT_DISABLE_TIMING), "creating an event");
  check(driver().allocate(&memory_, (1 + most_blocks_) * kSlotBytes), "allocating the queue's workspace");
  // On a stream of its own, because the caller's may be waiting for something.
  CUstream stream = nullptr;
  check(driver().create_stream(&stream, CU_STREAM_NON_BLOCKING), "creating a stream");
  CUresult result = driver().fill(memory_, 0, kSlotBytes, stream);
  if (result == CUDA_SUCCESS) result = driver().wait_for_stream(stream);
  driver().destroy_stream(stream);
  check(result, "clearing the queue's workspace");
}

void Workspace::release() noexcept {
  if (driver().push_context(context_) != CUDA_SUCCESS) return;
  if (memory_ != 0) {
    driver().wait_for_event(turns_[0].ended);
    driver().free(memory_);
  }
  for (const Turn &turn : turns_)
    if (turn.ended != nullptr) driver().destroy_event(turn.ended);
  driver().pop_context(&context_);
}

unsigned *Workspace::finished_blocks() const { return bit_cast<unsigned *>(memory_); }

std::byte *Workspace::totals() const { return bit_cast<std::byte *>(memory_ + kSlotBytes); }

void Workspace::begin_turn(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuuint64_t capture = 0;
  check(driver().capture_info(stream, &status, &capture), "asking whether the stream is being captured");
  const bool captured = status != CU_STREAM_CAPTURE_STATUS_NONE;
  current_ = &turns_[captured ? 1 : 0];
  if (current_->on_other_stream && (!captured || current_->capture == capture))
    check(driver().stream_wait_for_event(stream, current_->ended, 0),
          "ordering the stream after the workspace's last use");
  current_->on_other_stream = false;
  current_->capture = capture;
}

// Now and not when the stream changes, because by then the caller may have destroyed it.
void Workspace::end_turn(CUstream stream) {
  check(driver().record_event(current_->ended, stream), "recording an event");
}

}  // namespace everyarch::cuda
