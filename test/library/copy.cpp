#include "harness.hpp"

namespace {

void expect_copy(std::size_t bytes, std::size_t dst_offset, std::size_t src_offset) {
  const Bytes content = random_bytes(bytes, static_cast<unsigned>(bytes + src_offset));
  Bytes opposite = content;
  for (std::byte &byte : opposite) byte = ~byte;
  const Buffer src(content, src_offset, Buffer::kSource);
  const Buffer dst(opposite, dst_offset, Buffer::kDestination);
  ck_assert_ok(everyarch_copy(backend().queue(), dst.data(), src.data(), bytes));
  ck_assert_msg(dst.read() == content, "%zu bytes from offset %zu to offset %zu", bytes, src_offset, dst_offset);
}

START_TEST(every_small_size) {
  for (std::size_t bytes = 0; bytes <= 330; ++bytes) {
    expect_copy(bytes, 0, 0);
    expect_copy(bytes, 0, 1);
    expect_copy(bytes, 113, 6);
  }
}
END_TEST

START_TEST(every_pair_of_alignments) {
  for (std::size_t dst_offset = 0; dst_offset <= 16; ++dst_offset)
    for (std::size_t src_offset = 0; src_offset < 16; ++src_offset) {
      expect_copy(1000, dst_offset, src_offset);
      expect_copy(517, 112 + dst_offset, src_offset);
    }
}
END_TEST

START_TEST(sizes_around_powers_of_two) {
  for (std::size_t size = 512; size <= std::size_t{4} << 20; size *= 2)
    for (const std::size_t bytes : {size - 1, size, size + 1}) {
      expect_copy(bytes, 0, 0);
      expect_copy(bytes, 0, 13);
      expect_copy(bytes, 5, 0);
    }
}
END_TEST

START_TEST(buffers_may_touch) {
  const Bytes content = random_bytes(3000, 1);
  const Buffer all(content, 3, Buffer::kDestination);
  ck_assert_ok(everyarch_copy(backend().queue(), all.data(), all.data() + 1000, 1000));
  ck_assert_ok(everyarch_copy(backend().queue(), all.data() + 2000, all.data() + 1000, 1000));
  const Bytes got = all.read();
  for (std::size_t i = 0; i < got.size(); ++i) ck_assert(got[i] == content[1000 + i % 1000]);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("copy",
                  {{every_small_size}, {every_pair_of_alignments}, {sizes_around_powers_of_two}, {buffers_may_touch}});
}
