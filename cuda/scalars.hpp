// Turns scalar reductions into launches.
#pragma once

#include "core/jobs.hpp"
#include "graph_memory.hpp"
#include "launcher.hpp"
#include "reduction_kernels.hpp"
#include "workspace.hpp"

namespace everyarch::cuda {

class Scalars {
 public:
  Scalars(const Launcher &launcher, GraphMemory &graph_memory);

  void reduce(const ScalarJob &job);
  void stream_changed() { workspace_.stream_changed(); }

 private:
  [[nodiscard]] Grid grid_for(std::size_t items) const;

  const Launcher &launcher_;
  GraphMemory &graph_memory_;
  ReductionKernels kernels_;
  Workspace workspace_;
};

}  // namespace everyarch::cuda
