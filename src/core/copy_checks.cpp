#include "core/copy_checks.hpp"

#include <algorithm>

#include "core/buffer_checks.hpp"
#include "core/dimensions.hpp"
#include "core/strided_overlap.hpp"

namespace everyarch {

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
    refuse(
        "n_dims is ", n_dims, ", but a copy takes 1 to ", EVERYARCH_MAX_DIMENSIONS, " dimensions.",
        n_dims < 1 ? "" : " Merge those that continue each other on both sides, or make a call for each index of one.");
  if (extents == nullptr) refuse("extents is NULL.");
  if (dst_strides == nullptr) refuse("dst_strides is NULL.");
  if (src_strides == nullptr) refuse("src_strides is NULL.");
  if (element_bytes == 0 || std::count(extents, extents + n_dims, 0) > 0) return {};

  StridedJob given{static_cast<std::byte *>(dst), static_cast<const std::byte *>(src), element_bytes, 0, {}};
  Reach dst_reach("dst", dst, element_bytes);
  Reach src_reach("src", src, element_bytes);
  auto total = static_cast<std::ptrdiff_t>(element_bytes);
  for (std::size_t i = n_dims; i-- > 0;) {
    if (extents[i] == 1) continue;
    if (__builtin_mul_overflow(total, extents[i], &total))
      refuse("the product of the extents and element_bytes overflows.");
    dst_reach.step(extents[i], dst_strides[i]);
    src_reach.step(extents[i], src_strides[i]);
    given.dims[given.n_dims++] = {extents[i], dst_strides[i], src_strides[i]};
  }
  if (const auto crowded = crowded_dimension(dst_strides, extents, n_dims, element_bytes))
    refuse("dst_strides[", *crowded, "] is ", dst_strides[*crowded], ", so elements of ", element_bytes,
           " bytes would overlap. Strides are in bytes, and each must step past the dimensions with smaller ones.");
  const StridedJob job = with_ordered_dimensions(given);
  if (reads_what_it_writes(given, job))
    refuse("dst (", dst, ") and src (", src, ") overlap: the copy would write bytes that it also reads. ",
           "Copy through a third buffer.");
  return job;
}

}  // namespace everyarch
