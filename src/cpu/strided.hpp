#pragma once

#include "core/jobs.hpp"

namespace everyarch::cpu {

void copy_strided(const StridedJob &job);

}  // namespace everyarch::cpu
