// Turns copies into launches.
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
  void batch(const everyarch_copy_item *items, std::size_t n_items);

 private:
  const Launcher &launcher_;
  CUfunction contiguous_;
  CUfunction batch_;
  std::array<CUfunction, kUnitSizes> strided_{};
  // Kept, so that a call fills only what it uses; the launch takes a copy.
  CopyBatchArguments arguments_{};
};

}  // namespace everyarch::cuda
