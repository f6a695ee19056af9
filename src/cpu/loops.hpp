// The CPU's reductions, compiled once for each instruction set.
#pragma once

#include <array>

#include "core/jobs.hpp"
#include "core/reductions.hpp"

namespace everyarch::cpu {

// Each indexed by Method::reduction.
struct Loops {
  std::array<void (*)(const ReduceJob &, const Method &), kReductionCount> elementwise;
  std::array<void (*)(const ScalarJob &), kReductionCount> scalar;
};

// Those that this processor can run, the best first; the rest are null.
std::array<const Loops *, 3> usable_loops();

}  // namespace everyarch::cpu
