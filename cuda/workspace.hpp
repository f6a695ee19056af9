// The device memory of scalar reductions, and the turns that streams take at it.
#pragma once

#include <cuda.h>

#include <array>
#include <cstddef>
#include <optional>

#include "launcher.hpp"
#include "owned.hpp"

namespace everyarch::cuda {

class Workspace {
 public:
  explicit Workspace(const Launcher &launcher);

  [[nodiscard]] unsigned *finished_blocks() const;
  // With room for those of all resident blocks.
  [[nodiscard]] std::byte *totals() const;

  void stream_changed();
  // Around each launch that uses the memory.
  void begin_turn();
  void end_turn();

 private:
  // An event recorded inside a capture means nothing outside it, so each capture has its own.
  struct Turn {
    Owned<CUevent_st> ended;
    std::optional<cuuint64_t> capture = std::nullopt;
    bool on_other_stream = false;
  };
  static constexpr std::size_t kRememberedCaptures = 8;

  Turn &turn_of(cuuint64_t capture);

  const Launcher &launcher_;
  Owned<std::byte> memory_;
  Turn uncaptured_;
  std::array<Turn, kRememberedCaptures> captured_;  // the last one used is first
  Turn *current_ = nullptr;
};

}  // namespace everyarch::cuda
