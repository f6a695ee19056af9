// Chooses the tiles of a staged copy.
#pragma once

#include <cstddef>
#include <optional>

#include "staging.hpp"
#include "steps.hpp"

namespace everyarch::cuda {

// For a job of up to kMostStridedBytes. Tiles grow to about `share_bytes`, within the bounds in tuning.hpp.
// There is no plan where staging gains nothing, because the runs of either side would be short or sparse.
std::optional<StagingPlan> plan_staging(const UnitsJob &job, std::size_t share_bytes);

}  // namespace everyarch::cuda
