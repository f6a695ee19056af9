// Turns contiguous and strided copies into launches.
#pragma once

#include <array>

#include "kernels.hpp"
#include "launcher.hpp"

namespace everyarch::cuda {

class Copies {
 public:
  explicit Copies(const Launcher &launcher);

  void contiguous(const everyarch_copy_item &item) const;
  void strided(const StridedJob &job) const;

 private:
  const Launcher &launcher_;
  Kernel contiguous_;
  Kernel segments_;
  std::array<Kernel, kUnitSizes> units_{};
};

}  // namespace everyarch::cuda
