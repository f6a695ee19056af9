#pragma once

#include "core/queue.hpp"

namespace everyarch::cpu {

using ReduceLoop = void (*)(const ReduceJob &job);

// Indexed by ReduceJob::reduction.
const ReduceLoop *reduce_loops_for_this_cpu();

}  // namespace everyarch::cpu
