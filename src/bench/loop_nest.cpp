#include "bench/loop_nest.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace bench {

LoopNest::LoopNest(const StridedCopy &copy)
    : dst_origin(copy.origin(&Dimension::dst_stride)),
      src_origin(copy.origin(&Dimension::src_stride)),
      loops{{copy.element_bytes, 1, 1}} {
  std::vector<Dimension> dims = copy.dims;
  for (Dimension &dim : dims)
    if (dim.dst_stride < 0) {
      dst_origin += static_cast<std::ptrdiff_t>(dim.extent - 1) * dim.dst_stride;
      src_origin += static_cast<std::ptrdiff_t>(dim.extent - 1) * dim.src_stride;
      dim = {dim.extent, -dim.dst_stride, -dim.src_stride};
    }
  std::sort(dims.begin(), dims.end(),
            [](const Dimension &a, const Dimension &b) { return a.dst_stride < b.dst_stride; });
  for (const Dimension &dim : dims) {
    Dimension &inner = loops.back();
    const auto length = static_cast<std::ptrdiff_t>(inner.extent);
    if (dim.extent == 1 || (dim.dst_stride == length * inner.dst_stride && dim.src_stride == length * inner.src_stride))
      inner.extent *= dim.extent;
    else
      loops.push_back(dim);
  }

  std::ptrdiff_t word = std::gcd(std::ptrdiff_t{16}, static_cast<std::ptrdiff_t>(loops[0].extent));
  word = std::gcd(word, dst_origin + static_cast<std::ptrdiff_t>(copy.dst_offset));
  word = std::gcd(word, src_origin + static_cast<std::ptrdiff_t>(copy.src_offset));
  for (std::size_t i = 1; i < loops.size(); ++i)
    word = std::gcd(word, std::gcd(loops[i].dst_stride, loops[i].src_stride));
  word_bytes = static_cast<std::size_t>(word);
  loops[0].extent /= word_bytes;
  for (std::size_t i = 1; i < loops.size(); ++i)
    loops[i] = {loops[i].extent, loops[i].dst_stride / word, loops[i].src_stride / word};
  if (loops[0].extent == 1 && loops.size() > 1) loops.erase(loops.begin());
}

std::size_t LoopNest::densest_in_source() const {
  std::size_t densest = 0;
  for (std::size_t i = 1; i < loops.size(); ++i)
    if (loops[i].src_stride != 0 && std::abs(loops[i].src_stride) < std::abs(loops[densest].src_stride)) densest = i;
  return densest;
}

}  // namespace bench
