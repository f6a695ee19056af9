// Turns element-wise reductions into launches.
#pragma once

#include <array>

#include "columns.hpp"
#include "graph_memory.hpp"
#include "job_list.hpp"
#include "kernels.hpp"
#include "launcher.hpp"
#include "mixed_reducers.hpp"
#include "reduction_kernels.hpp"
#include "singles.hpp"

namespace everyarch::cuda {

class Reducers {
 public:
  Reducers(const Launcher &launcher, GraphMemory &graph_memory);

  void elementwise(ReduceJob job, const Method &method);
  void mixed(const MixedJob &job) const;
  void batch(const everyarch_reduce_item *items, std::size_t n_items, const Method &method);

 private:
  [[nodiscard]] bool gains_from_resident_list(const everyarch_reduce_item *items, std::size_t n_items,
                                              const Method &method) const;
  // Each makes one launch, and returns the number of items that it took.
  std::size_t batch_in_arguments(const everyarch_reduce_item *items, std::size_t n_items, const Method &method);
  std::size_t batch_in_graph(CUgraph graph, const everyarch_reduce_item *items, std::size_t n_items,
                             const Method &method);
  [[nodiscard]] bool has_deep(const Method &method) const { return deep_[method.reduction].function != nullptr; }
  [[nodiscard]] const Kernel &usual_kernel(const ReduceJob &job, const Method &method) const;
  // Takes the deep kernel instead of the usual one where that is faster under a limit.
  void launch_listed(JobList &list, const Kernel &usual, const Method &method);
  void launch_listed_deep(JobList &list, const Method &method);
  void share_out_deep(JobList &list);
  void launch_deep(const Method &method, const void *end);
  void launch(const Kernel &kernel, Grid grid, const Method &method, const void *end);

  const Launcher &launcher_;
  GraphMemory &graph_memory_;
  ReductionKernels general_;
  ReductionKernels deep_;
  Kernel uncommon_;
  std::array<ReductionKernels, kSimpleSources.size()> simple_;
  Singles singles_;
  Columns columns_;
  MixedReducers mixed_;
  // Kept, so that a call fills only what it uses; the launch takes a copy.
  ReduceArguments arguments_{};
};

}  // namespace everyarch::cuda
