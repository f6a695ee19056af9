#include "core/copy_checks.hpp"

#include <algorithm>
#include <numeric>

#include "core/buffer_checks.hpp"

namespace everyarch {
namespace {

bool continues(const Dimension &outer, const Dimension &inner) {
  const auto follows = [&](std::ptrdiff_t outer_stride, std::ptrdiff_t inner_stride) {
    std::ptrdiff_t whole = 0;
    return !__builtin_mul_overflow(inner.extent, inner_stride, &whole) && whole == outer_stride;
  };
  return follows(outer.dst_stride, inner.dst_stride) && follows(outer.src_stride, inner.src_stride);
}

void add_outer_dimension(StridedJob &job, const Dimension &outer) {
  if (job.n_dims == 0 && continues(outer, {job.row_bytes, 1, 1}))
    job.row_bytes *= outer.extent;
  else if (job.n_dims > 0 && continues(outer, job.dims[job.n_dims - 1]))
    job.dims[job.n_dims - 1].extent *= outer.extent;
  else
    job.dims[job.n_dims++] = outer;
}

// Refuses where two dimensions step to the same address, or those up to some stride hold more bytes than they span.
// Dimensions may interleave, so other overlaps cannot be told from a sound layout without trying every index.
void check_room(const std::ptrdiff_t *dst_strides, const std::size_t *extents, std::size_t n_dims,
                std::size_t element_bytes) {
  const auto step_of = [=](std::size_t i) { return static_cast<std::size_t>(std::abs(dst_strides[i])); };
  const auto meet = [=](std::size_t wide, std::size_t narrow) {
    if (wide == narrow || step_of(wide) > (extents[narrow] - 1) * step_of(narrow)) return false;
    const std::size_t unit = std::max<std::size_t>(std::gcd(step_of(wide), step_of(narrow)), 1);
    return step_of(narrow) / unit < extents[wide] && step_of(wide) / unit < extents[narrow];
  };
  for (std::size_t widest = n_dims; widest-- > 0;) {
    if (extents[widest] == 1) continue;
    std::size_t bytes = element_bytes;
    std::size_t span = element_bytes;
    bool met = false;
    for (std::size_t i = 0; i < n_dims; ++i) {
      if (extents[i] == 1 || step_of(i) > step_of(widest)) continue;
      bytes *= extents[i];
      span += (extents[i] - 1) * step_of(i);
      met = met || meet(widest, i);
    }
    if (met || bytes > span)
      refuse("dst_strides[", widest, "] is ", dst_strides[widest], ", so elements of ", element_bytes,
             " bytes would overlap. Strides are in bytes.");
  }
}

}  // namespace

void check_copy(const everyarch_copy_item &item) {
  if (item.bytes == 0) return;
  check_buffer({"dst"}, item.dst, item.bytes, 1);
  check_buffer({"src"}, item.src, item.bytes, 1);
  if (overlap(item.dst, item.bytes, item.src, item.bytes))
    refuse("dst (", item.dst, ") and src (", item.src, ") overlap within ", item.bytes,
           " bytes. Copy through a third buffer.");
}

void check_copies(const everyarch_copy_item *items, std::size_t n_items) {
  CopySurvey survey;
  for (std::size_t i = 0; i < n_items; ++i) survey.add(items[i]);
  if (!survey.all_sound()) check_each(items, n_items, check_copy);
}

StridedJob checked_strided_copy(void *dst, const std::ptrdiff_t *dst_strides, const void *src,
                                const std::ptrdiff_t *src_strides, const std::size_t *extents, std::size_t n_dims,
                                std::size_t element_bytes) {
  if (n_dims < 1 || n_dims > EVERYARCH_MAX_DIMENSIONS)
    refuse("n_dims is ", n_dims, ", but a copy takes 1 to ", EVERYARCH_MAX_DIMENSIONS, " dimensions.");
  if (extents == nullptr) refuse("extents is NULL.");
  if (dst_strides == nullptr) refuse("dst_strides is NULL.");
  if (src_strides == nullptr) refuse("src_strides is NULL.");
  if (element_bytes == 0 || std::count(extents, extents + n_dims, 0) > 0) return {};

  StridedJob job{static_cast<std::byte *>(dst), static_cast<const std::byte *>(src), element_bytes, 0, {}};
  job.dims.fill({1, 0, 0});
  Reach dst_reach("dst", dst, element_bytes);
  Reach src_reach("src", src, element_bytes);
  auto total = static_cast<std::ptrdiff_t>(element_bytes);
  for (std::size_t i = n_dims; i-- > 0;) {
    if (extents[i] == 1) continue;
    if (__builtin_mul_overflow(total, extents[i], &total))
      refuse("the product of the extents and element_bytes overflows.");
    dst_reach.step(extents[i], dst_strides[i]);
    src_reach.step(extents[i], src_strides[i]);
    add_outer_dimension(job, {extents[i], dst_strides[i], src_strides[i]});
  }
  check_room(dst_strides, extents, n_dims, element_bytes);
  check_copy({dst, src, job.row_bytes});
  return job;
}

}  // namespace everyarch
