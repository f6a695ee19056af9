// The one form in which the back ends get a strided copy, however the caller has described it.
#pragma once

#include "core/jobs.hpp"

namespace everyarch {

// The same copy, as StridedJob promises it. The given one has no extent below 2, and writes no byte twice.
StridedJob with_ordered_dimensions(StridedJob given);

}  // namespace everyarch
