#include "tiles.hpp"

#include <array>

#include "core/copy_checks.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace everyarch::cuda {
namespace {

// Past the host's caches where it can: then no line is read before it is written, nor fetched from a cache by the GPU.
EVERYARCH_INLINE void send(Tile *tiles, const Tile *written, std::size_t count) {
#ifdef __x86_64__
  for (std::size_t i = 0; i < count; ++i)
    _mm_stream_si128(reinterpret_cast<__m128i *>(tiles + i), bit_cast<__m128i>(written[i]));
#else
  std::copy_n(written, count, tiles);
#endif
}

EVERYARCH_INLINE void prefetch_run(const everyarch_copy_item *run) {
  for (std::size_t offset = 0; offset < kSurveyedRun * sizeof *run; offset += kHostLineBytes)
    __builtin_prefetch(reinterpret_cast<const std::byte *>(run) + offset);
}

EVERYARCH_INLINE std::optional<unsigned> survey_and_write(Tile *tiles, const everyarch_copy_item *items,
                                                          std::size_t n_items, std::size_t limit) {
  CopySurvey survey;
  alignas(kHostLineBytes) std::array<Tile, kSurveyedRun> run;  // NOLINT(*-member-init): written before it is read
  for (std::size_t first = 0; first < n_items; first += kSurveyedRun) {
    const std::size_t count = std::min<std::size_t>(kSurveyedRun, n_items - first);
    if (n_items - first >= kPrefetchedItemsAhead + kSurveyedRun) prefetch_run(items + first + kPrefetchedItemsAhead);
    for (std::size_t i = 0; i < count; ++i) {
      const everyarch_copy_item &item = items[first + i];
      survey.add(item);
      const Tile tile = Tile::of(address(item.dst), address(item.src), item.bytes);
      // Member by member, or g++ 12 does not vectorise the loop.
      run[i].dst_and_low_byte = tile.dst_and_low_byte;
      run[i].src_and_high_byte = tile.src_and_high_byte;
    }
    if (!survey.all_sound() || !survey.all_shorter_than(limit) ||
        !survey.all_start_at_most(std::uint64_t{1} << (Tile::kAddressBits - 1)))
      return std::nullopt;
    send(tiles + first, run.data(), count);
  }
  std::size_t typical = 1;
  while (!survey.all_shorter_than(2 * typical)) typical *= 2;
  return team_shift_for(typical);
}

#ifdef __x86_64__
template <class... Arguments>
[[gnu::target("avx2")]] auto by_avx2(Arguments... arguments) {
  return survey_and_write(arguments...);
}

template <class... Arguments>
[[gnu::target("avx512f")]] auto by_avx512(Arguments... arguments) {
  return survey_and_write(arguments...);
}
#endif

}  // namespace

std::optional<unsigned> write_tiles_if_plain(Tile *tiles, const everyarch_copy_item *items, std::size_t n_items,
                                             std::size_t limit) {
#ifdef __x86_64__
  const auto team_shift = __builtin_cpu_supports("avx512f") ? by_avx512(tiles, items, n_items, limit)
                          : __builtin_cpu_supports("avx2")  ? by_avx2(tiles, items, n_items, limit)
                                                            : survey_and_write(tiles, items, n_items, limit);
  _mm_sfence();
  return team_shift;
#else
  return survey_and_write(tiles, items, n_items, limit);
#endif
}

}  // namespace everyarch::cuda
