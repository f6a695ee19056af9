// The kernels' division of work, which needs no GPU to check. A memory checker cannot do this for
// reads just before a buffer, because those stay inside its allocation.
#include "../../cuda/span.hpp"

#include "../../cuda/divisor.hpp"
#include "../../cuda/tiles.hpp"
#include "harness.hpp"

namespace {

using everyarch::cuda::kVectorBytes;

bool is_sound(std::size_t dst, std::size_t src, std::size_t bytes, std::size_t element_bytes) {
  const bool realigns = (src - dst) % kVectorBytes != 0;
  const auto span = everyarch::cuda::make_span(dst, bytes, element_bytes, realigns);
  const std::size_t body = span.vectors * kVectorBytes;
  const bool covers_once = span.first_edge >= span.vectors && span.head_bytes + body <= bytes &&
                           span.head_bytes % element_bytes == 0 &&
                           body + (span.items - span.first_edge) * element_bytes == bytes;
  const bool edges_are_short = bytes - body < 192;
  if (span.vectors == 0) return covers_once && edges_are_short;

  const std::size_t first_read = (src + span.head_bytes) / kVectorBytes * kVectorBytes;
  const std::size_t end_of_reads = first_read + body + (realigns ? kVectorBytes : 0);
  return covers_once && edges_are_short && (dst + span.head_bytes) % kVectorBytes == 0 && first_read >= src &&
         end_of_reads <= src + bytes;
}

START_TEST(vectors_are_aligned_and_reads_stay_inside) {
  const std::size_t element_bytes = std::size_t{1} << _i;
  for (std::size_t dst = 4096; dst < 4096 + 256; dst += element_bytes)
    for (std::size_t src = 8192; src < 8192 + kVectorBytes; src += element_bytes)
      for (std::size_t bytes = element_bytes; bytes < 600; bytes += element_bytes)
        for (const std::size_t more : {std::size_t{0}, std::size_t{1} << 40})
          if (!is_sound(dst, src, bytes + more, element_bytes))
            ck_abort_msg("%zu bytes from %zu to %zu", bytes + more, src, dst);
}
END_TEST

START_TEST(a_divisor_divides) {
  const std::initializer_list<unsigned> numbers{1,      2,       3,       7,          509,           4096,
                                                0xffff, 0x10000, 0x10001, 0x40000001, INT32_MAX - 1, INT32_MAX};
  for (const unsigned divisor : numbers)
    for (const unsigned number : numbers)
      for (const unsigned dividend : {number - 1, number, number / divisor * divisor}) {
        unsigned quotient = dividend;
        ck_assert_uint_eq(everyarch::cuda::Divisor::of(divisor).split(quotient), dividend % divisor);
        ck_assert_uint_eq(quotient, dividend / divisor);
      }
}
END_TEST

START_TEST(tiles_cover_a_piece_once_and_fit_their_room) {
  using namespace everyarch::cuda;
  std::vector<Tile> tiles(kMostTilesForItem);
  for (const std::size_t tile_bytes : {kTileBytes, kLongTileBytes})
    for (const std::uintptr_t offset : {0U, 1U, 127U})
      for (const std::size_t bytes : {std::size_t{0}, tile_bytes - 1, tile_bytes, tile_bytes + 1,
                                      2 * tile_bytes - offset, std::size_t{kLargestRingPiece}}) {
        auto *const dst = everyarch::bit_cast<std::byte *>((std::uintptr_t{1} << 54) + offset);
        const auto *const src = everyarch::bit_cast<std::byte *>(std::uintptr_t{4099});
        ck_assert(suits_tiles({dst, src, bytes}));
        const Tile *const end = write_tiles(tiles.data(), {dst, src, bytes}, tile_bytes);
        ck_assert(end <= tiles.data() + tiles.size());
        std::size_t done = 0;
        for (const Tile *tile = tiles.data(); tile != end; done += tile++->bytes())
          ck_assert(tile->dst() == dst + done && tile->src() == src + done && tile->bytes() - 1 < tile_bytes);
        ck_assert_uint_eq(done, bytes);
      }
  ck_assert(!suits_tiles({everyarch::bit_cast<void *>(std::uintptr_t{1} << 56), tiles.data(), 1}));
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("span", {{vectors_are_aligned_and_reads_stay_inside, 5},
                           {a_divisor_divides},
                           {tiles_cover_a_piece_once_and_fit_their_room}});
}
