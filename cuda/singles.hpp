// Chooses the sums that go by single elements, and launches them.
#pragma once

#include <array>
#include <optional>

#include "core/jobs.hpp"
#include "launcher.hpp"
#include "reduction_kernels.hpp"
#include "tuning.hpp"

namespace everyarch::cuda {

class Singles {
 public:
  explicit Singles(const Launcher &launcher);

  // Returns false, and does nothing, where another kernel is faster.
  [[nodiscard]] bool reduce(const ReduceJob &job, const Method &method) const;

 private:
  [[nodiscard]] std::optional<SinglesKind> kind_for(const ReduceJob &job, std::size_t count) const;

  const Launcher &launcher_;
  std::array<ReductionKernels, kSinglesLoads.size()> kernels_;
};

}  // namespace everyarch::cuda
