// The groups sweep and host-sweep: random strided copies and sums.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "bench/groups.hpp"
#include "bench/layouts.hpp"
#include "bench/library_calls.hpp"

namespace bench {
namespace {

std::size_t rounded_up(std::size_t value, std::size_t unit) { return (value + unit - 1) / unit * unit; }

// It uses none of the standard distributions, whose results differ between C++ libraries.
class Draw {
 public:
  Draw(std::uint64_t seed, std::size_t most_bytes, bool has_blocks)
      : random_(seed), most_bytes_(most_bytes), has_blocks_(has_blocks) {}

  Work work() {
    const std::size_t bytes = spread(most_bytes_ / 1024, most_bytes_);
    if (percent(25)) return sum(bytes);
    for (;;)
      if (StridedCopy copy = strided_copy(bytes);
          std::max(copy.span(&Dimension::dst_stride), copy.span(&Dimension::src_stride)) <= 4 * most_bytes_)
        return copy;
  }

 private:
  std::size_t between(std::size_t low, std::size_t high) { return low + random_() % (high - low + 1); }
  bool percent(std::size_t chance) { return between(1, 100) <= chance; }
  std::size_t one_of(const Extents &choices) { return choices[between(0, choices.size() - 1)]; }

  // Each power of two is as likely as the next.
  std::size_t spread(std::size_t low, std::size_t high) {
    const double share = static_cast<double>(between(0, 1000)) / 1000;
    const double value =
        static_cast<double>(low) * std::pow(static_cast<double>(high) / static_cast<double>(low), share);
    return std::clamp(static_cast<std::size_t>(std::lround(value)), low, high);
  }

  // Half of all real extents are round.
  std::size_t extent_near(std::size_t value) {
    const std::size_t unit = value >= 256 ? 64 : value >= 16 ? 8 : 1;
    return percent(50) ? value / unit * unit : value;
  }

  Extents order(std::size_t n, bool shuffled) {
    Extents indices(n);
    std::iota(indices.begin(), indices.end(), 0);
    for (std::size_t i = 1; shuffled && i < n; ++i) std::swap(indices[i], indices[between(0, i)]);
    return indices;
  }

  std::size_t offset(std::size_t element) { return percent(65) ? 0 : element * between(1, 15); }
  std::size_t blocks() { return has_blocks_ && percent(8) ? one_of({4, 8, 16, 32}) : 0; }

  // From the inside out, so that no elements overlap, unless `repeats` lets a stride be 0.
  void lay_out(StridedCopy &copy, Side side, const Extents &outside_in, bool repeats) {
    const bool padded = percent(45);
    std::size_t stride = copy.element_bytes * (percent(10) ? between(2, 4) : 1);
    for (std::size_t i = outside_in.size(); i-- > 0;) {
      Dimension &dim = copy.dims[outside_in[i]];
      if (repeats && percent(5)) continue;
      dim.*side = static_cast<std::ptrdiff_t>(stride) * (percent(4) ? -1 : 1);
      stride *= dim.extent;
      if (padded && percent(70))
        stride = percent(40)   ? stride + copy.element_bytes * between(1, 9)
                 : percent(60) ? rounded_up(stride, std::lcm(copy.element_bytes, one_of({16, 64, 256})))
                               : 2 * stride;
    }
  }

  StridedCopy strided_copy(std::size_t bytes) {
    StridedCopy copy;
    copy.element_bytes = percent(85) ? one_of({1, 2, 2, 4, 4, 8, 16}) : one_of({3, 5, 6, 12, 24, 40});
    const std::size_t n_dims = one_of({1, 2, 2, 2, 3, 3, 3, 4, 4, 4});
    copy.dims.resize(n_dims);
    std::size_t left = std::max<std::size_t>(bytes / copy.element_bytes, 1);
    std::size_t dims_left = n_dims;
    for (const std::size_t i : order(n_dims, true)) {
      const auto even_share = static_cast<std::size_t>(std::pow(left, 1.0 / static_cast<double>(dims_left)));
      const std::size_t extent = --dims_left == 0 ? left : spread(2, std::max<std::size_t>(2, 3 * even_share));
      copy.dims[i].extent = extent_near(std::min(extent, left));
      left /= copy.dims[i].extent;
    }
    lay_out(copy, &Dimension::dst_stride, order(n_dims, false), false);
    lay_out(copy, &Dimension::src_stride, order(n_dims, percent(60)), true);
    copy.dst_offset = offset(percent(10) ? 1 : copy.element_bytes);
    copy.src_offset = offset(percent(10) ? 1 : copy.element_bytes);
    copy.blocks = blocks();
    return listed_as(copy, order(n_dims, percent(50)));
  }

  Sum sum(std::size_t bytes) {
    const everyarch_type type = percent(50) ? EVERYARCH_F32 : percent(60) ? EVERYARCH_BF16 : EVERYARCH_I8;
    const std::size_t element = element_of(type).bytes;
    const std::size_t n_srcs = percent(50) ? between(1, 8) : spread(9, 8192);
    const std::size_t n_dsts = percent(75) ? 1 : between(2, EVERYARCH_MAX_DESTINATIONS);
    Sum sum = sum_of(type, n_srcs, extent_near(bytes / std::max(n_srcs, n_dsts) / element + 1));
    const auto stride = [&] {
      return percent(60) ? rounded_up(sum.bytes(), 16) : sum.bytes() + element * between(0, 9);
    };
    sum.src_stride = stride();
    if (n_dsts > 1) sum.dst_stride = stride();
    sum.n_dsts = n_dsts;
    sum.listed = n_srcs <= EVERYARCH_MAX_SOURCES && percent(50);
    sum.dst_offset = offset(element);
    sum.src_offset = offset(element);
    sum.blocks = blocks();
    return sum;
  }

  std::mt19937_64 random_;
  std::size_t most_bytes_;
  bool has_blocks_;
};

std::string name_of(const StridedCopy &copy) {
  Extents extents;
  for (const Dimension &dim : copy.dims) extents.push_back(dim.extent);
  return "copy " + joined(extents) + " of " + size_text(copy.element_bytes);
}

std::string name_of(const Sum &sum) {
  return "sum " + joined({sum.n_srcs, sum.count}) + " " + element_of(sum.type).name;
}

}  // namespace

void add_sweep(Cases &cases, const Rig &rig, const Options &options) {
  const bool on_gpu = rig.backend().stream() != nullptr;
  const char *const group = on_gpu ? "sweep" : "host-sweep";
  if (options.groups.count(group) == 0) return;
  std::vector<Work> works = options.works;
  Draw draw(options.seed, options.quick ? 256 * kKiB : on_gpu ? 128 * kMiB : 16 * kMiB, on_gpu);
  while (options.works.empty() && works.size() < options.count) works.push_back(draw.work());
  for (std::size_t i = 0; i < works.size(); ++i) {
    const auto make = [&](const auto &work) {
      return case_of(rig, group, "#" + std::to_string(i + 1) + " " + name_of(work), work);
    };
    cases.push_back(std::visit(make, works[i]));
  }
}

}  // namespace bench
