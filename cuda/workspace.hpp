// The only device memory that a queue owns, and the turns that streams take at it.
#pragma once

#include <cuda.h>

#include <array>
#include <cstddef>

#include "context.hpp"

namespace everyarch::cuda {

class Workspace {
 public:
  explicit Workspace(const Context &context);
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;
  ~Workspace();

  [[nodiscard]] std::size_t most_blocks() const { return most_blocks_; }
  [[nodiscard]] unsigned *finished_blocks() const;
  [[nodiscard]] std::byte *totals() const;

  void stream_changed() { turns_[0].on_other_stream = turns_[1].on_other_stream = true; }
  // Around each launch that uses the memory.
  void begin_turn(CUstream stream);
  void end_turn(CUstream stream);

 private:
  // An event recorded inside a capture means nothing outside it, so each kind has its own.
  struct Turn {
    CUevent ended = nullptr;
    cuuint64_t capture = 0;
    bool on_other_stream = false;
  };

  void acquire();
  void release() noexcept;

  CUcontext context_;
  std::size_t most_blocks_;
  CUdeviceptr memory_ = 0;
  std::array<Turn, 2> turns_{};
  Turn *current_ = nullptr;
};

}  // namespace everyarch::cuda
