// Turns a reduction of many sources and few elements into a launch.
#pragma once

#include "core/jobs.hpp"
#include "launcher.hpp"

namespace everyarch::cuda {

class Columns {
 public:
  explicit Columns(const Launcher &launcher);

  // Returns false, and does nothing, for a job of another shape.
  [[nodiscard]] bool reduce(const ReduceJob &job, const Method &method) const;

 private:
  const Launcher &launcher_;
  Kernel kernel_;
};

}  // namespace everyarch::cuda
