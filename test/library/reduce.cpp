#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "reducing.hpp"

namespace {

using namespace reference;

const Type &type_of_row(int row) { return kTypes.at(static_cast<std::size_t>(row)); }

void expect_every_operator(const Type &type, std::size_t n_srcs, std::size_t count, const Layout &layout) {
  const std::vector<Bytes> sources = random_sources(type, n_srcs, count);
  for (const everyarch_op op : operators_of(type)) expect_reference(sources, type, op, layout);
}

START_TEST(every_small_count) {
  const Type &type = type_of_row(_i);
  for (std::size_t count = 0; count <= 280 / type.bytes; ++count) {
    expect_reference(random_sources(type, 2, count), type, EVERYARCH_SUM, {});
    expect_reference(random_sources(type, 3, count), type, EVERYARCH_PROD, {27, 1, 1});
  }
}
END_TEST

START_TEST(every_pair_of_alignments) {
  const Type &type = type_of_row(_i);
  const std::vector<Bytes> sources = random_sources(type, 2, 600 / type.bytes);
  for (std::size_t dst_offset = 0; dst_offset < 16 / type.part_bytes(); ++dst_offset)
    for (std::size_t src_offset = 0; src_offset < 16 / type.part_bytes(); ++src_offset)
      expect_reference(sources, type, EVERYARCH_PROD, {dst_offset, src_offset, dst_offset % 2 * 3});
}
END_TEST

START_TEST(any_number_of_sources) {
  const Type &type = type_of_row(_i);
  for (const std::size_t n_srcs : {1U, 2U, 3U, 4U, 5U, 8U, 9U})
    expect_every_operator(type, n_srcs, 333, {n_srcs % 2, 0, n_srcs % 3});
  expect_reference(random_sources(type, EVERYARCH_MAX_SOURCES, 333), type, EVERYARCH_AVG, {1, 0, 1});
}
END_TEST

START_TEST(the_most_sources_at_a_stride) {
  const Type &type = type_of_row(_i);
  std::vector<Bytes> sources = random_sources(type, 251, 32 / type.bytes);
  // The largest totals that there can be.
  for (Bytes &source : sources) std::fill_n(source.begin(), type.is_integer() ? type.bytes : 0, std::byte{0xff});
  while (sources.size() < EVERYARCH_MAX_STRIDED_SOURCES) sources.push_back(sources[sources.size() % 251]);
  Layout layout;
  layout.stride_direction = 1;
  expect_reference(sources, type, EVERYARCH_AVG, layout);
}
END_TEST

START_TEST(counts_of_many_blocks) {
  const Type &type = type_of_row(_i);
  for (const std::size_t count : {4096U, 16383U, 16384U, 16385U})
    expect_reference(random_sources(type, 2, count), type, EVERYARCH_SUM, {0, count % 2, 0});
}
END_TEST

START_TEST(random_calls) {
  const Type &type = type_of_row(_i);
  std::mt19937 random(static_cast<unsigned>(_i));
  const auto below = [&random](std::size_t limit) { return random() % limit; };
  for (const everyarch_op op : operators_of(type))
    for (int turn = 0; turn < 16; ++turn) {
      const std::size_t n_srcs = 1 + below(10);
      Layout layout{below(2) * below(140), below(2) * below(17), below(2) * below(17)};
      if (below(3) == 0)
        layout.stride_direction = below(2) == 0 ? 1 : -1;
      else if (below(3) == 0)
        layout.in_place_source = below(n_srcs);
      if (below(3) == 0) layout.n_dsts = 2 + below(7);
      layout.dst_step = below(2) == 0 ? 16 : below(5);
      if (!type.is_integer() && op <= EVERYARCH_PROD && below(2) == 0)
        layout.scale = std::array{0.1, -3.0, 0.0, 1e-41}.at(below(4));
      ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), below(3)));
      expect_reference(random_sources(type, n_srcs, below(below(4) == 0 ? 9000 : 700) / type.part_bytes()), type, op,
                       layout);
    }
  ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), 0));
}
END_TEST

START_TEST(all_pairs_of_fp8_values_and_all_16_bit_values) {
  std::vector<Bytes> pairs(2);
  Bytes halves;
  for (unsigned i = 0; i < 65536; ++i) {
    pairs[0].push_back(static_cast<std::byte>(i));
    pairs[1].push_back(static_cast<std::byte>(i >> 8));
    halves.insert(halves.end(), {pairs[0].back(), pairs[1].back()});
  }
  for (const everyarch_op op : operators_of(kF16)) {
    for (const Type &type : {kE4m3, kE5m2}) expect_reference(pairs, type, op, {});
    for (const Type &type : {kF16, kBf16}) expect_reference({halves, random_elements(type, 65536, 1)}, type, op, {});
  }
}
END_TEST

START_TEST(averages_of_all_small_floats) {
  Bytes all;
  for (unsigned i = 0; i < 65536; ++i)
    all.insert(all.end(), {static_cast<std::byte>(i), static_cast<std::byte>(i >> 8)});
  const Type type = std::array{kE4m3, kE5m2, kF16, kBf16}.at(static_cast<std::size_t>(_i));
  for (const std::size_t n_srcs : {3U, 6U, 14U}) {
    std::vector<Bytes> sources(n_srcs, Bytes(all.size()));
    sources[0] = all;
    if (n_srcs == 6) sources[1] = random_elements(type, all.size() / type.bytes, 1);
    expect_reference(sources, type, EVERYARCH_AVG, {});
  }
}
END_TEST

// Scales take the results to every fraction of a last bit, from below the subnormals to beyond the largest number.
START_TEST(all_fp8_values_at_many_scales) {
  Bytes all(256);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<std::byte>(i);
  std::vector scales{HUGE_VAL, std::nan(""), std::nan("0x1f7654321abcd"), -std::nan("0x1000000000000"), 1e30, 1e-42};
  for (int sixteenths = 16; sixteenths < 32; ++sixteenths)
    for (const double nudge : {0.0, 0x1p-19, -0x1p-19})
      for (const double power : {0x1p-11, -0x1p-4, 0x1p2}) scales.push_back((sixteenths + nudge) * power);
  for (const Type &type : {kE4m3, kE5m2})
    for (const double scale : scales) {
      Layout layout;
      layout.scale = scale;
      expect_reference({all}, type, EVERYARCH_SUM, layout);
    }
}
END_TEST

// Sums that are a multiple of the count or next to one, on both sides of each place where a carry could go wrong.
START_TEST(averages_of_64_bit_integers_for_every_small_count) {
  std::mt19937_64 random(1);
  for (std::size_t n_srcs = 1; n_srcs <= 70; ++n_srcs) {
    std::vector<Bytes> sources(n_srcs);
    for (const std::uint64_t middle : {0ULL, 1ULL << 31, 1ULL << 32, ~0ULL << 32, 1ULL << 63, 1ULL * random()})
      for (const std::uint64_t most : {middle - 1, middle, middle + 1})
        for (const std::uint64_t last : {most - 1, most, most + 1, most + n_srcs / 2, most - n_srcs})
          for (Bytes &source : sources) {
            source.resize(source.size() + sizeof most);
            std::memcpy(&source[source.size() - sizeof most], &source == &sources.back() ? &last : &most, sizeof most);
          }
    Layout layout;
    layout.stride_direction = 1;
    for (const Type &type : {kI64, kU64}) expect_reference(sources, type, EVERYARCH_AVG, layout);
  }
}
END_TEST

START_TEST(the_host_gives_the_same_bits) {
  const Type &type = type_of_row(_i);
  const std::vector<Bytes> sources = random_sources(type, 5, 20011);
  const auto host = support::make_host_backend();
  std::vector<const void *> srcs(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) srcs[i] = sources[i].data();
  for (const everyarch_op op : operators_of(type)) {
    Bytes on_host(sources[0].size());
    ck_assert_ok(everyarch_reduce(host->queue(), on_host.data(), srcs.data(), srcs.size(), 20011, type.id, op));
    const std::string found = difference(run_reduction(sources, type, op, {3, 0, 1}), on_host, type);
    ck_assert_msg(found.empty(), "operator %d: %s", op, found.c_str());
  }
}
END_TEST

START_TEST(batches) {
  const Type type = std::array{kI8, kBf16, kC64}.at(static_cast<std::size_t>(_i));
  std::vector<Buffer> results;
  std::vector<Buffer> buffers;
  std::vector<Bytes> wanted;
  std::vector<std::vector<const void *>> lists(120);
  std::vector<everyarch_reduce_item> items;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const std::size_t count = i == 70 ? 30000 : i * 37 % 400;
    const std::vector<Bytes> sources = random_sources(type, i == 50 ? EVERYARCH_MAX_SOURCES : 1 + i % 5, count);
    for (const Bytes &source : sources)
      lists[i].push_back(buffers.emplace_back(source, buffers.size() % 3 * type.part_bytes(), Buffer::kSource).data());
    wanted.push_back(reduce(sources, type, EVERYARCH_AVG));
    results.emplace_back(random_bytes(count * type.bytes, 1), i % 4 * type.part_bytes(), Buffer::kDestination);
    items.push_back({results.back().data(), lists[i].data(), sources.size(), count});
  }
  ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), _i == 1 ? 7 : 0));
  ck_assert_ok(everyarch_reduce_batch(backend().queue(), items.data(), items.size(), type.id, EVERYARCH_AVG));
  ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), 0));
  items.assign(items.size(), {});
  for (std::size_t i = 0; i < results.size(); ++i)
    ck_assert_msg(difference(results[i].read(), wanted[i], type).empty(), "item %zu", i);
}
END_TEST

struct Known {
  const char *rule;
  reference::Type type;
  everyarch_op op;
  std::vector<std::uint64_t> sources;
  std::uint64_t result;
};

// Worked out from the contract, so these also hold the reference to it.
std::vector<Known> known_results() {
  return {
      {"left to right", kF32, EVERYARCH_SUM, {0x4b800000, 0x3f800000, 0x3f800000, 0xcb800000}, 0},
      {"subnormals stay", kF32, EVERYARCH_SUM, {1, 2}, 3},
      {"subnormals stay", kBf16, EVERYARCH_SUM, {1, 2}, 3},
      {"subnormals compare", kF32, EVERYARCH_MAX, {1, 2, 0}, 2},
      {"-0 survives", kF32, EVERYARCH_SUM, {0x80000000, 0x80000000}, 0x80000000},
      {"rounded once", kBf16, EVERYARCH_SUM, {0x4380, 0x3f80, 0x3f80}, 0x4381},
      {"tie down to even", kBf16, EVERYARCH_SUM, {0x4380, 0x3f80}, 0x4380},
      {"tie up to even", kBf16, EVERYARCH_SUM, {0x4381, 0x3f80}, 0x4382},
      {"overflow", kBf16, EVERYARCH_SUM, {0x7f7f, 0x7b00}, 0x7f80},
      {"saturates", kE4m3, EVERYARCH_SUM, {0x7e, 0x7e}, 0x7e},
      {"saturates", kE5m2, EVERYARCH_PROD, {0x7b, 0xfb}, 0xfb},
      {"stays infinite", kE5m2, EVERYARCH_SUM, {0x7c, 0x3c}, 0x7c},
      {"1.5 + 2 is 3.5", kE4m3, EVERYARCH_SUM, {0x3c, 0x40}, 0x46},
      {"divides before it rounds", kF16, EVERYARCH_AVG, {0x7bff, 0x7bff}, 0x7bff},
      {"divides the exact sum", kU8, EVERYARCH_AVG, {255, 255, 254}, 254},
      {"divides the exact sum", kU64, EVERYARCH_AVG, {~0ULL, ~0ULL - 2}, ~0ULL - 1},
      {"toward zero", kI8, EVERYARCH_AVG, {0xfd, 0xfe}, 0xfe},
      {"one source", kI32, EVERYARCH_LOR, {256}, 1},
      {"truth, not bits", kI32, EVERYARCH_LAND, {2, 4}, 1},
      {"(1 + 2i)(3 + 4i)", kC64, EVERYARCH_PROD, {0x400000003f800000, 0x4080000040400000}, 0x41200000c0a00000},
      {"not fused", kC64, EVERYARCH_PROD, {0x3f8000013f800001, 0x3f8000013f800001}, 0x4000000200000000},
      {"wraps", kI32, EVERYARCH_SUM, {0x7fffffff, 1}, 0x80000000},
      {"signed", kI32, EVERYARCH_MIN, {1, 0xffffffff}, 0xffffffff},
      {"signed", kI32, EVERYARCH_MAX, {0x80000000, 1}, 1},
      {"-0 first", kF32, EVERYARCH_MIN, {0x80000000, 0}, 0x80000000},
      {"-0 last", kF32, EVERYARCH_MIN, {0, 0x80000000}, 0x80000000},
      {"+0 first", kBf16, EVERYARCH_MAX, {0, 0x8000}, 0},
      {"+0 last", kBf16, EVERYARCH_MAX, {0x8000, 0}, 0},
      {"NaN first", kF32, EVERYARCH_MIN, {0x7f800001, 0xff800000}, 0x7fc00000},
      {"NaN last", kF32, EVERYARCH_MAX, {0x7f800000, 0xffc00000}, 0x7fc00000},
      {"NaN between", kBf16, EVERYARCH_MIN, {0x3f80, 0x7fff, 0xbf80}, 0x7fc0},
  };
}

Bytes repeated(std::uint64_t bits, const reference::Type &type) {
  Bytes elements(203 * type.bytes);
  for (std::size_t at = 0; at < elements.size(); at += type.bytes) std::memcpy(&elements[at], &bits, type.bytes);
  return elements;
}

std::vector<Bytes> sources_of(const Known &known) {
  std::vector<Bytes> sources;
  sources.reserve(known.sources.size());
  for (const std::uint64_t bits : known.sources) sources.push_back(repeated(bits, known.type));
  return sources;
}

void expect_known(const Known &known, const Bytes &got) {
  const std::string difference = reference::difference(got, repeated(known.result, known.type), known.type);
  ck_assert_msg(difference.empty(), "%s, %s: %s", known.rule, known.type.name, difference.c_str());
}

START_TEST(results_known_from_the_contract) {
  for (const Known &known : known_results()) {
    expect_known(known, run_reduction(sources_of(known), known.type, known.op, {}));
    expect_known(known, reference::reduce(sources_of(known), known.type, known.op));
  }
}
END_TEST

START_TEST(the_callers_float_modes_neither_matter_nor_change) {
  ck_assert_int_eq(std::fesetround(FE_UPWARD), 0);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  const unsigned modes =
      _mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK};  // NOLINT(readability-redundant-casting): an int for g++
#endif
  for (const Known &known : known_results())
    expect_known(known, run_reduction(sources_of(known), known.type, known.op, {}));
  ck_assert_int_eq(std::fegetround(), FE_UPWARD);
#ifdef __x86_64__
  ck_assert_uint_eq(_mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK}, modes);
#endif
  std::fesetenv(FE_DFL_ENV);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  constexpr std::size_t types = kTypes.size();
  return suite_of("reduce", {{every_small_count, types},
                             {every_pair_of_alignments, types},
                             {any_number_of_sources, types},
                             {the_most_sources_at_a_stride, types},
                             {counts_of_many_blocks, types},
                             {random_calls, types},
                             {all_pairs_of_fp8_values_and_all_16_bit_values},
                             {averages_of_all_small_floats, 4},
                             {all_fp8_values_at_many_scales},
                             {averages_of_64_bit_integers_for_every_small_count},
                             {the_host_gives_the_same_bits, types},
                             {batches, 3},
                             {results_known_from_the_contract},
                             {the_callers_float_modes_neither_matter_nor_change}});
}
