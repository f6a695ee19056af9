// Where a queue's kernels go: its context, its stream, and its limit on blocks.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "context.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {

class Launcher {
 public:
  Launcher(int device, CUstream stream);

  [[nodiscard]] const Context &context() const { return context_; }
  [[nodiscard]] CUstream stream() const;
  void set_stream(CUstream stream);

  [[nodiscard]] std::size_t max_blocks() const { return max_blocks_; }
  void set_max_blocks(std::size_t blocks) { max_blocks_ = blocks == 0 ? kLargestGrid : std::min(blocks, kLargestGrid); }

  // Every kernel's threads take several items each where the grid is smaller than its work.
  void launch(CUfunction kernel, void *arguments, std::size_t blocks_per_job, unsigned jobs = 1) const;

 private:
  static constexpr std::size_t kLargestGrid = INT32_MAX;

  Context context_;
  CUstream stream_;
  std::uint64_t stream_thread_;
  std::size_t max_blocks_ = kLargestGrid;
};

inline std::size_t blocks_for(std::size_t items) { return (items + kBlockThreads - 1) / kBlockThreads; }

}  // namespace everyarch::cuda
