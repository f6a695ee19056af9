#include <array>
#include <cfenv>
#include <cstdint>
#include <cstring>
#include <optional>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "harness.hpp"
#include "reference.hpp"

namespace {

using reference::kBf16;
using reference::kF32;
using reference::kI32;

constexpr std::array kTypes{kI32, kBf16, kF32};
constexpr std::array<reference::Operator, 3> kOperators{
    {{EVERYARCH_SUM, "SUM"}, {EVERYARCH_MIN, "MIN"}, {EVERYARCH_MAX, "MAX"}}};
constexpr std::size_t kPairs = kTypes.size() * kOperators.size();

// Offsets are in elements; source i starts at src_offset + i * src_step.
struct Layout {
  std::size_t dst_offset = 0;
  std::size_t src_offset = 0;
  std::size_t src_step = 0;
  std::optional<std::size_t> in_place_source = std::nullopt;
};

Bytes run(const std::vector<Bytes> &sources, const reference::Type &type, everyarch_op op, const Layout &layout) {
  const Bytes start = layout.in_place_source ? sources[*layout.in_place_source] : random_bytes(sources[0].size(), 9);
  const Buffer dst(start, layout.dst_offset * type.bytes, Buffer::kDestination);
  std::vector<Buffer> buffers;
  std::vector<const void *> srcs;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    buffers.emplace_back(sources[i], (layout.src_offset + i * layout.src_step) * type.bytes, Buffer::kSource);
    srcs.push_back(i == layout.in_place_source ? dst.data() : buffers.back().data());
  }
  ck_assert_ok(everyarch_reduce(backend().queue(), dst.data(), srcs.data(), srcs.size(), start.size() / type.bytes,
                                type.id, op));
  // The argument array is the caller's again as soon as the call returns.
  srcs.assign(srcs.size(), nullptr);
  return dst.read();
}

std::vector<Bytes> random_sources(const reference::Type &type, std::size_t n_srcs, std::size_t count) {
  std::vector<Bytes> sources;
  for (std::size_t i = 0; i < n_srcs; ++i)
    sources.push_back(reference::random_elements(type, count, static_cast<unsigned>(count * 1000 + i)));
  return sources;
}

void expect_reference(std::size_t pair, std::size_t n_srcs, std::size_t count, const Layout &layout) {
  const reference::Type &type = kTypes.at(pair / kOperators.size());
  const reference::Operator &op = kOperators.at(pair % kOperators.size());
  const std::vector<Bytes> sources = random_sources(type, n_srcs, count);
  const std::string difference =
      reference::difference(run(sources, type, op.id, layout), reference::reduce(sources, type, op.id), type);
  ck_assert_msg(difference.empty(), "%s of %zu x %zu %s at offsets %zu, %zu + %zu i: %s", op.name, n_srcs, count,
                type.name, layout.dst_offset, layout.src_offset, layout.src_step, difference.c_str());
}

START_TEST(every_small_count) {
  for (std::size_t count = 0; count <= 140; ++count) {
    expect_reference(static_cast<std::size_t>(_i), 2, count, {});
    expect_reference(static_cast<std::size_t>(_i), 3, count, {27, 1, 1});
  }
}
END_TEST

START_TEST(every_pair_of_alignments) {
  for (std::size_t dst_offset = 0; dst_offset < 8; ++dst_offset)
    for (std::size_t src_offset = 0; src_offset < 8; ++src_offset)
      expect_reference(static_cast<std::size_t>(_i), 2, 301, {dst_offset, src_offset, dst_offset % 2 * 3});
}
END_TEST

START_TEST(any_number_of_sources) {
  for (const std::size_t n_srcs : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 16U, 17U, 255U, 256U}) {
    expect_reference(static_cast<std::size_t>(_i), n_srcs, 333, {});
    expect_reference(static_cast<std::size_t>(_i), n_srcs, 333, {1, 0, 1});
  }
}
END_TEST

START_TEST(counts_of_many_blocks) {
  for (const std::size_t count : {4096U, 65535U, 65536U, 65537U}) {
    expect_reference(static_cast<std::size_t>(_i), 4, count, {});
    expect_reference(static_cast<std::size_t>(_i), 2, count, {0, 1, 0});
  }
}
END_TEST

START_TEST(in_place) {
  for (std::size_t source = 0; source < 6; ++source)
    expect_reference(static_cast<std::size_t>(_i), 6, 5003, {source, 0, 1, source});
}
END_TEST

struct Known {
  const char *rule;
  reference::Type type;
  everyarch_op op;
  std::vector<std::uint32_t> sources;
  std::uint32_t result;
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

Bytes repeated(std::uint32_t bits, const reference::Type &type) {
  Bytes elements(203 * type.bytes);
  for (std::size_t at = 0; at < elements.size(); at += type.bytes) std::memcpy(&elements[at], &bits, type.bytes);
  return elements;
}

std::vector<Bytes> sources_of(const Known &known) {
  std::vector<Bytes> sources;
  for (const std::uint32_t bits : known.sources) sources.push_back(repeated(bits, known.type));
  return sources;
}

void expect_known(const Known &known, const Bytes &got) {
  const std::string difference = reference::difference(got, repeated(known.result, known.type), known.type);
  ck_assert_msg(difference.empty(), "%s, %s: %s", known.rule, known.type.name, difference.c_str());
}

START_TEST(results_known_from_the_contract) {
  for (const Known &known : known_results()) {
    expect_known(known, run(sources_of(known), known.type, known.op, {}));
    expect_known(known, reference::reduce(sources_of(known), known.type, known.op));
  }
}
END_TEST

START_TEST(the_callers_float_modes_neither_matter_nor_change) {
  ck_assert_int_eq(std::fesetround(FE_UPWARD), 0);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  const unsigned modes = _mm_getcsr() & ~unsigned{_MM_EXCEPT_MASK};
#endif
  for (const Known &known : known_results()) expect_known(known, run(sources_of(known), known.type, known.op, {}));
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
  return suite_of("reduce", {{every_small_count, kPairs},
                             {every_pair_of_alignments, kPairs},
                             {any_number_of_sources, kPairs},
                             {counts_of_many_blocks, kPairs},
                             {in_place, kPairs},
                             {results_known_from_the_contract},
                             {the_callers_float_modes_neither_matter_nor_change}});
}
