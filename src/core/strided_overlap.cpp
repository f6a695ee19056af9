// Two elements meet if some numbers of steps along the strides add up to a distance of less than an element.
// The callers have checked that neither side spans more than PTRDIFF_MAX bytes, so no sum here overflows.
#include "core/strided_overlap.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "core/dimensions.hpp"

namespace everyarch {
namespace {

// Some microseconds. Slices of one array, whose strides divide each other, take a few tries.
constexpr std::size_t kMostTriesForUnlikeSides = 1000;

// The distances that can be walked with up to so many steps of each of a few lengths.
class Walk {
 public:
  void allow(std::size_t length, std::size_t most_steps) {
    if (length == 0 || most_steps == 0) return;
    std::size_t at = 0;
    while (at < n_legs_ && legs_[at].length > length) ++at;
    if (at == n_legs_ || legs_[at].length != length) {
      for (std::size_t i = n_legs_++; i > at; --i) legs_[i] = legs_[i - 1];
      legs_[at] = {length, 0, 0, 0};
    }
    legs_[at].most_steps += most_steps;
  }

  [[nodiscard]] std::size_t lengths() const { return n_legs_; }

  // Whether a walk ends at `goal` or up to `slack` before it. False too once the tries are spent.
  bool reaches(std::size_t goal, std::size_t slack, std::size_t tries) {
    legs_[n_legs_] = {};
    for (std::size_t i = n_legs_; i-- > 0;) {
      legs_[i].farthest = legs_[i + 1].farthest + legs_[i].length * legs_[i].most_steps;
      legs_[i].grid = std::gcd(legs_[i + 1].grid, legs_[i].length);
    }
    slack_ = slack;
    tries_ = tries;
    return reaches_from(0, goal);
  }

 private:
  struct Leg {
    std::size_t length;
    std::size_t most_steps;
    // Of this leg and all shorter ones together: how far they go, and what divides each distance.
    std::size_t farthest;
    std::size_t grid;
  };

  // NOLINTNEXTLINE(misc-no-recursion): once for each leg
  bool reaches_from(std::size_t index, std::size_t goal) {
    if (goal <= slack_) return true;
    const Leg &leg = legs_[index];
    if (goal - slack_ > leg.farthest || goal % leg.grid > slack_) return false;
    const std::size_t beyond_rest = goal - slack_ - std::min(goal - slack_, legs_[index + 1].farthest);
    const std::size_t fewest = beyond_rest == 0 ? 0 : (beyond_rest - 1) / leg.length + 1;
    const std::size_t most = std::min(leg.most_steps, goal / leg.length);
    for (std::size_t steps = fewest; steps <= most && tries_ > 0; ++steps) {
      --tries_;
      if (reaches_from(index + 1, goal - steps * leg.length)) return true;
    }
    return false;
  }

  std::array<Leg, 2 * EVERYARCH_MAX_DIMENSIONS + 1> legs_;  // the longest first, and then an empty one
  std::size_t n_legs_ = 0;
  std::size_t slack_ = 0;
  std::size_t tries_ = 0;
};

// The lowest and highest address at which a row starts.
struct Starts {
  std::uintptr_t low;
  std::uintptr_t high;

  void step(std::size_t extent, std::ptrdiff_t stride) {
    (stride < 0 ? low : high) += (extent - 1) * static_cast<std::uintptr_t>(stride);
  }
};

Walk along_both_sides(const StridedJob &job) {
  Walk walk;
  for (std::size_t i = 0; i < job.n_dims; ++i) {
    walk.allow(size_of(job.dims[i].dst_stride), job.dims[i].extent - 1);
    walk.allow(size_of(job.dims[i].src_stride), job.dims[i].extent - 1);
  }
  return walk;
}

}  // namespace

// Two elements that meet differ in a widest dimension. So take at least one step along that, and try to get back
// along the narrower ones, starting from their far end so that every step is forwards.
std::optional<std::size_t> crowded_dimension(const std::ptrdiff_t *strides, const std::size_t *extents,
                                             std::size_t n_dims, std::size_t element_bytes) {
  for (std::size_t widest = n_dims; widest-- > 0;) {
    if (extents[widest] == 1) continue;
    const std::size_t first_step = size_of(strides[widest]);
    const auto is_narrower = [&](std::size_t i) {
      return i != widest && extents[i] > 1 && size_of(strides[i]) <= first_step;
    };
    std::size_t span = element_bytes;
    for (std::size_t i = 0; i < n_dims; ++i)
      if (is_narrower(i)) span += (extents[i] - 1) * size_of(strides[i]);
    if (span <= first_step) continue;
    Walk walk;
    walk.allow(first_step, extents[widest] - 2);
    for (std::size_t i = 0; i < n_dims; ++i)
      if (is_narrower(i)) walk.allow(size_of(strides[i]), 2 * (extents[i] - 1));
    if (walk.reaches(span - 1 - first_step, 2 * (element_bytes - 1), SIZE_MAX)) return widest;
  }
  return std::nullopt;
}

// Walks up from the destination's lowest row and down from the source's highest, until the two meet.
bool reads_what_it_writes(const StridedJob &given, const StridedJob &job) {
  Starts dst{address(job.dst), address(job.dst)};
  Starts src{address(job.src), address(job.src)};
  for (std::size_t i = 0; i < job.n_dims; ++i) {
    dst.step(job.dims[i].extent, job.dims[i].dst_stride);
    src.step(job.dims[i].extent, job.dims[i].src_stride);
  }
  if (dst.low >= src.high + job.row_bytes || src.low >= dst.high + job.row_bytes) return false;
  Walk walk = along_both_sides(job);
  const bool alike = walk.lengths() <= job.n_dims || along_both_sides(given).lengths() <= given.n_dims;
  return walk.reaches(src.high + job.row_bytes - 1 - dst.low, 2 * (job.row_bytes - 1),
                      alike ? SIZE_MAX : kMostTriesForUnlikeSides);
}

}  // namespace everyarch
