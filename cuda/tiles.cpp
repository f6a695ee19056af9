#include "tiles.hpp"

#include "core/copy_checks.hpp"

namespace everyarch::cuda {
namespace {

EVERYARCH_INLINE bool survey_and_write(Tile *__restrict tiles, const everyarch_copy_item *items, std::size_t n_items,
                                       std::size_t limit) {
  for (std::size_t first = 0; first < n_items; first += kSurveyedRun) {
    CopySurvey survey;
    const std::size_t end = std::min(first + kSurveyedRun, n_items);
    for (std::size_t i = first; i < end; ++i) {
      survey.add(items[i]);
      const Tile tile = Tile::of(address(items[i].dst), address(items[i].src), items[i].bytes);
      // Member by member, or g++ 12 does not vectorise the loop.
      tiles[i].dst_and_low_byte = tile.dst_and_low_byte;
      tiles[i].src_and_high_byte = tile.src_and_high_byte;
    }
    if (!survey.all_sound() || !survey.all_shorter_than(limit) ||
        !survey.all_start_at_most(std::uint64_t{1} << (Tile::kAddressBits - 1)))
      return false;
  }
  return true;
}

#ifdef __x86_64__
template <class... Arguments>
[[gnu::target("avx2")]] bool by_avx2(Arguments... arguments) {
  return survey_and_write(arguments...);
}

template <class... Arguments>
[[gnu::target("avx512f")]] bool by_avx512(Arguments... arguments) {
  return survey_and_write(arguments...);
}
#endif

}  // namespace

bool write_tiles_if_plain(Tile *tiles, const everyarch_copy_item *items, std::size_t n_items, std::size_t limit) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return by_avx512(tiles, items, n_items, limit);
  if (__builtin_cpu_supports("avx2")) return by_avx2(tiles, items, n_items, limit);
#endif
  return survey_and_write(tiles, items, n_items, limit);
}

}  // namespace everyarch::cuda
