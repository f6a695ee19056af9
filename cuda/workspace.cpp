#include "workspace.hpp"

#include <algorithm>

#include "driver.hpp"

namespace everyarch::cuda {
namespace {

// The widest accumulator. The count of finished blocks has the first slot.
constexpr std::size_t kSlotBytes = 16;

}  // namespace

Workspace::Workspace(const Launcher &launcher)
    : launcher_(launcher),
      memory_(allocate_device_memory(launcher.context().handle(), (1 + launcher.resident_blocks()) * kSlotBytes)),
      uncaptured_{create_event(launcher.context().handle())} {
  for (Turn &turn : captured_) turn.ended = create_event(launcher.context().handle());
}

unsigned *Workspace::finished_blocks() const { return reinterpret_cast<unsigned *>(memory_.get()); }

std::byte *Workspace::totals() const { return memory_.get() + kSlotBytes; }

void Workspace::stream_changed() {
  uncaptured_.on_other_stream = true;
  for (Turn &turn : captured_) turn.on_other_stream = true;
}

Workspace::Turn &Workspace::turn_of(cuuint64_t capture) {
  auto *const turn =
      std::find_if(captured_.begin(), captured_.end() - 1, [=](const Turn &known) { return known.capture == capture; });
  if (turn->capture != capture) turn->on_other_stream = false;
  turn->capture = capture;
  std::rotate(captured_.begin(), turn, turn + 1);
  return captured_.front();
}

void Workspace::begin_turn() {
  const std::optional<cuuint64_t> capture = launcher_.capture();
  current_ = capture ? &turn_of(*capture) : &uncaptured_;
  if (current_->on_other_stream)
    check(driver().stream_wait_for_event(launcher_.stream(), current_->ended.get(), 0),
          "ordering the stream after the workspace's last use");
  current_->on_other_stream = false;
}

// Now and not when the stream changes, because by then the caller may have destroyed it.
void Workspace::end_turn() {
  check(driver().record_event(current_->ended.get(), launcher_.stream()), "recording an event");
}

}  // namespace everyarch::cuda
