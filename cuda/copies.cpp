#include "copies.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/dimensions.hpp"
#include "staging_plan.hpp"

namespace everyarch::cuda {

Copies::Copies(const Launcher &launcher) : launcher_(launcher) {
  const Context &context = launcher.context();
  for (const bool deep : {false, true}) {
    contiguous_[deep] = load_kernel(copy_kernel(deep), context);
    segments_[deep] = load_kernel(segments_kernel(deep), context);
    for (std::size_t n = 0; n < kUnitSizes; ++n) units_[n][deep] = load_kernel(units_kernel(n, deep), context);
  }
  for (std::size_t n = 0; n < kUnitSizes; ++n) staged_[n] = load_kernel_with_shared_memory(staged_kernel(n), context);
}

void Copies::contiguous(const everyarch_copy_item &item) const {
  const CopyArguments arguments{copy_span(item), static_cast<std::byte *>(item.dst),
                                static_cast<const std::byte *>(item.src)};
  const bool deep = launcher_.holds_back(divide_up(arguments.span.items, kFewBlocksVectorsInFlight));
  const std::size_t threads = warps_for(arguments.span.items, deep ? kFewBlocksVectorsInFlight : 1) * kWarp;
  launcher_.launch(contiguous_[deep], launcher_.grid_for(contiguous_[deep], threads), arguments);
}

// NOLINTBEGIN(misc-no-recursion): each level halves the job
void Copies::strided(const StridedJob &job) const {
  const UnitsJob units(job);
  const std::size_t bytes = units.units << units.unit_shift;
  if (bytes > kMostStridedBytes) return in_halves(job);
  if (gains_from_staging(job, units) && staged(units)) return;
  if (units.unit_bytes() < kVectorBytes &&
      job.row_bytes >= (launcher_.holds_back(units.units) ? kLongRowForFewBlocksBytes : kLongRowBytes))
    return in_segments(job);
  in_units(units);
}

bool Copies::gains_from_staging(const StridedJob &job, const UnitsJob &units) const {
  const Dimension &first = job.dims[0];
  const std::size_t unit_bytes = units.unit_bytes();
  const auto row_bytes = static_cast<std::ptrdiff_t>(job.row_bytes);
  if (job.row_bytes >= kLongRowBytes) return false;
  if (launcher_.holds_back(units.units)) {
    // A limit leaves few instructions for a stage, and plenty of the memory's bandwidth for half sectors.
    if (unit_bytes == kVectorBytes) return false;
  } else if (unit_bytes >= kWideUnitBytes) {
    const bool warp_reads_sectors =
        job.dims[1].src_stride == row_bytes && kWarp * unit_bytes / first.extent >= kSectorBytes;
    if (warp_reads_sectors || job.row_bytes >= kLongRowOfWideUnitsBytes) return false;
  }
  const bool is_transposed = std::any_of(job.dims.begin(), job.dims.end(), [&first](const Dimension &dimension) {
    return dimension.src_stride != 0 && std::abs(dimension.src_stride) < std::abs(first.src_stride);
  });
  if (is_transposed) return units.units >= launcher_.working_threads() * kFewestTransposedUnitsForThread;
  // A gap that is too long to be staged takes no room there.
  const std::size_t pitch = size_of(first.src_stride);
  const bool is_dense =
      pitch > job.row_bytes + kMostStagedGapBytes || 100 * job.row_bytes >= kSparsestStagedPercent * pitch;
  return first.dst_stride == row_bytes && is_dense && unit_bytes < kWordBytes &&
         units.units >= launcher_.resident_threads() * kFewestStagedUnitsForThread;
}

// Along the longest dimension, which keeps the job's kind, and where that keeps its alignment.
void Copies::in_halves(const StridedJob &job) const {
  StridedJob half = job;
  std::size_t *extent = &half.row_bytes;
  Dimension cut{job.row_bytes, 1, 1};
  for (Dimension &dimension : half.dims)
    if (dimension.extent > cut.extent) {
      cut = dimension;
      extent = &dimension.extent;
    }
  const std::size_t first = cut.extent / 2 / kStagedAlignment * kStagedAlignment;
  static_assert(kMostStridedBytes >= std::size_t{1} << 6 * kMostSteps && kStagedAlignment <= 1 << 5, "so it is not 0");
  *extent = first;
  strided(half);
  *extent = cut.extent - first;
  half.dst += static_cast<std::ptrdiff_t>(first) * cut.dst_stride;
  half.src += static_cast<std::ptrdiff_t>(first) * cut.src_stride;
  strided(half);
}
// NOLINTEND(misc-no-recursion)

void Copies::in_units(const UnitsJob &job) const {
  StridedArguments arguments{
      job.dst, job.src, static_cast<unsigned>(job.units), 0, 0, static_cast<unsigned>(job.n_dims), {}};
  std::transform(job.dims.begin(), job.dims.begin() + job.n_dims, arguments.steps, Step::of);
  const unsigned in_flight = job.unit_bytes() <= kWordBytes ? kNarrowUnitsInFlight : kWideUnitsInFlight;
  const std::size_t reach = job.farthest_reach();
  const bool is_bound_by_latency = job.unit_bytes() < kVectorBytes &&
                                   job.units > launcher_.resident_threads() * kFewestUnitsForSeveral &&
                                   reach <= (job.units << job.unit_shift) * kSparsestForSeveral;
  const bool several = reach <= INT32_MAX && (is_bound_by_latency || launcher_.holds_back(job.units / in_flight));
  const Kernel &kernel = units_[job.unit_shift][several];
  launcher_.launch(kernel, launcher_.grid_for(kernel, warps_for(job.units, several ? in_flight : 1) * kWarp),
                   arguments);
}

void Copies::in_segments(const StridedJob &job) const {
  std::size_t rows = 1;
  for (const Dimension &dimension : job.dims) rows *= dimension.extent;
  const bool deep = launcher_.holds_back(rows * job.row_bytes / kVectorBytes / kFewBlocksVectorsInFlight);
  const std::size_t thread_bytes =
      std::size_t{deep ? kFewBlocksVectorsInFlight : kSegmentVectorsInFlight} * kVectorBytes;
  const unsigned team_shift = deep ? team_shift_for(job.row_bytes, thread_bytes) : kWarpShift;
  const auto segment_bytes = static_cast<std::ptrdiff_t>(thread_bytes << team_shift);
  const std::size_t segments = divide_up(job.row_bytes, thread_bytes << team_shift);
  StridedArguments arguments{job.dst,
                             job.src,
                             static_cast<unsigned>(rows * segments),
                             static_cast<unsigned>(job.row_bytes),
                             team_shift,
                             static_cast<unsigned>(job.n_dims + 1),
                             {Step::of({segments, segment_bytes, segment_bytes})}};
  std::transform(job.dims.begin(), job.dims.begin() + job.n_dims, arguments.steps + 1, Step::of);
  launcher_.launch(segments_[deep], launcher_.grid_for(segments_[deep], rows * segments << team_shift), arguments);
}

bool Copies::staged(const UnitsJob &job) const {
  const Kernel &kernel = staged_[job.unit_shift];
  const std::size_t most_teams = kernel.most_threads / kBlockThreads;
  const std::size_t teams_at_work =
      std::min(launcher_.multiprocessors() * kStagesForMultiprocessor, launcher_.max_blocks() * most_teams);
  const auto plan = plan_staging(job, (job.units << job.unit_shift) / teams_at_work);
  if (!plan) return false;
  const auto teams = static_cast<unsigned>(std::min<std::size_t>(
      {divide_up(plan->n_tiles, launcher_.max_blocks()), most_teams, kernel.most_shared_bytes / plan->stage_bytes}));
  launcher_.launch(kernel, {divide_up(plan->n_tiles, teams), teams * kBlockThreads, teams * plan->stage_bytes}, *plan);
  return true;
}

}  // namespace everyarch::cuda
