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
  void in_halves(const StridedJob &job) const;
  void in_units(const UnitsJob &job) const;
  void in_segments(const StridedJob &job) const;
  [[nodiscard]] bool gains_from_staging(const StridedJob &job, const UnitsJob &units) const;
  // If it returns false it has done nothing.
  [[nodiscard]] bool staged(const UnitsJob &job) const;

  const Launcher &launcher_;
  // The second of each pair has more loads in flight.
  std::array<Kernel, 2> contiguous_{};
  std::array<Kernel, 2> segments_{};
  std::array<std::array<Kernel, 2>, kUnitSizes> units_{};
  std::array<Kernel, kUnitSizes> staged_{};
};

}  // namespace everyarch::cuda
