#include "bench/layouts.hpp"

#include <algorithm>

#include "bench/buffers.hpp"

namespace bench {
namespace {

std::vector<std::ptrdiff_t> dense_strides(const Extents &extents) {
  std::vector<std::ptrdiff_t> strides(extents.size(), 1);
  for (std::size_t i = extents.size(); i-- > 1;) strides[i - 1] = strides[i] * static_cast<std::ptrdiff_t>(extents[i]);
  return strides;
}

template <class Value>
std::vector<Value> reordered(const std::vector<Value> &values, const Extents &order) {
  std::vector<Value> result;
  result.reserve(order.size());
  for (const std::size_t i : order) result.push_back(values.at(i));
  return result;
}

}  // namespace

StridedCopy gathering(std::size_t element_bytes, const Extents &extents, const std::vector<std::ptrdiff_t> &strides) {
  StridedCopy copy;
  copy.element_bytes = element_bytes;
  const auto unit = static_cast<std::ptrdiff_t>(element_bytes);
  const std::vector<std::ptrdiff_t> dense = dense_strides(extents);
  for (std::size_t i = 0; i < extents.size(); ++i)
    copy.dims.push_back({extents[i], dense[i] * unit, strides.at(i) * unit});
  return copy;
}

StridedCopy permutation(std::size_t element_bytes, const Extents &extents, const Extents &order) {
  return gathering(element_bytes, reordered(extents, order), reordered(dense_strides(extents), order));
}

StridedCopy packing(std::size_t element_bytes, const Extents &box, const Extents &array, std::size_t first) {
  StridedCopy copy = gathering(element_bytes, box, dense_strides(array));
  copy.src_offset = first * element_bytes;
  return copy;
}

StridedCopy inverse(StridedCopy copy) {
  std::swap(copy.dst_offset, copy.src_offset);
  for (Dimension &dim : copy.dims) std::swap(dim.dst_stride, dim.src_stride);
  return copy;
}

StridedCopy listed_as(const StridedCopy &copy, const Extents &order) {
  StridedCopy listed = copy;
  listed.dims = reordered(copy.dims, order);
  return listed;
}

StridedCopy in_fortran_order(StridedCopy copy) {
  std::reverse(copy.dims.begin(), copy.dims.end());
  return copy;
}

Sum sum_of(everyarch_type type, std::size_t n_srcs, std::size_t count) {
  Sum sum;
  sum.type = type;
  sum.count = count;
  sum.n_srcs = n_srcs;
  sum.src_stride = sum.dst_stride = sum.bytes();
  sum.listed = n_srcs <= kMostSources;
  return sum;
}

}  // namespace bench
