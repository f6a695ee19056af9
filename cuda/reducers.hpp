// Turns reductions into launches.
#pragma once

#include <array>

#include "core/reductions.hpp"
#include "kernels.hpp"
#include "launcher.hpp"
#include "workspace.hpp"

namespace everyarch::cuda {

class Reducers {
 public:
  explicit Reducers(const Launcher &launcher);

  void elementwise(const ReduceJob &job, const Method &method);
  void batch(const everyarch_reduce_item *items, std::size_t n_items, const Method &method);
  void scalar(const ScalarJob &job);
  void stream_changed() { workspace_.stream_changed(); }

 private:
  // The jobs that have been written into arguments_.
  struct Packed {
    unsigned jobs = 0;
    std::size_t pointers = 0;
    std::size_t most_items = 0;
  };

  void pack(Packed &packed, const ReduceJob &job, const Method &method);
  void launch(const Packed &packed, const Method &method);

  const Launcher &launcher_;
  std::array<CUfunction, kReductionCount> elementwise_{};
  std::array<CUfunction, kReductionCount> scalar_{};
  Workspace workspace_;
  // Kept, so that a call fills only what it uses; the launch takes a copy.
  ReduceArguments arguments_{};
};

}  // namespace everyarch::cuda
