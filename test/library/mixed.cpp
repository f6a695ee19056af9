// Reductions with a leading source, a result of another type, or both.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "choices.hpp"
#include "reducing.hpp"

namespace {

using reference::kBf16;
using reference::kF16;
using reference::kF32;
using reference::kMixtures;
using reference::kTypes;
using reference::Type;

enum class Leading { kNone, kApart, kInPlace, kOneStrideBefore };

struct Work {
  Type type;
  Type result;
  everyarch_op op;
  Bytes leading_data;
  std::vector<Bytes> sources;
  Leading leading = Leading::kApart;
  Layout layout = {};
  std::size_t leading_offset = 0;
  bool on_host = false;

  [[nodiscard]] std::size_t count() const { return leading_data.size() / result.bytes; }
};

Work random_work(const Type &type, const Type &result, everyarch_op op, std::size_t n_srcs, std::size_t count) {
  return {type, result, op, reference::random_elements(result, count, 77), random_sources(type, n_srcs, count)};
}

// All sources in one buffer, after a place that a leading one of their type can take.
struct LaidOut {
  std::ptrdiff_t stride;
  Buffer buffer;
  const std::byte *before_first;
};

LaidOut lay_out_sources(const Work &work) {
  const std::size_t unit = work.type.part_bytes();
  const std::size_t bytes = work.count() * work.type.bytes;
  const std::size_t pitch = bytes + work.layout.src_step * unit;
  const std::size_t n = work.sources.size();
  const bool falls = work.layout.stride_direction < 0;
  Bytes all = random_bytes(pitch * n + bytes, 3);
  if (work.leading == Leading::kOneStrideBefore)
    std::memcpy(&all[falls ? pitch * n : 0], work.leading_data.data(), bytes);
  for (std::size_t i = 1; i <= n; ++i)
    std::memcpy(&all[pitch * (falls ? n - i : i)], work.sources[i - 1].data(), bytes);
  Buffer buffer(all, work.layout.src_offset * unit, work.on_host ? Buffer::kOnHost : Buffer::kSource);
  const std::byte *const before_first = buffer.data() + (falls ? pitch * n : 0);
  return {static_cast<std::ptrdiff_t>(pitch) * (falls ? -1 : 1), std::move(buffer), before_first};
}

// What each destination holds afterwards.
std::vector<Bytes> run(const Work &work) {
  const Layout &layout = work.layout;
  const std::size_t unit = work.result.part_bytes();
  std::vector<Buffer> results;
  std::vector<void *> dsts(layout.n_dsts);
  const std::size_t in_place = layout.in_place_source.value_or(0);
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    const bool leads = work.leading == Leading::kInPlace && i == in_place;
    dsts[i] = results
                  .emplace_back(leads ? work.leading_data : random_bytes(work.leading_data.size(), 9),
                                (layout.dst_offset + i * layout.dst_step) * unit,
                                work.on_host ? Buffer::kOnHost : Buffer::kDestination)
                  .data();
  }
  const LaidOut sources = lay_out_sources(work);
  const Buffer apart(work.leading_data, work.leading_offset * unit, Buffer::kSource);
  std::vector<const void *> srcs(work.sources.size());
  for (std::size_t i = 0; i < srcs.size(); ++i)
    srcs[i] = sources.before_first + static_cast<std::ptrdiff_t>(i + 1) * sources.stride;

  everyarch_reduce_args args{};
  args.size = sizeof args;
  args.dsts = dsts.data();
  args.n_dsts = dsts.size();
  if (layout.stride_direction == 0) {
    args.srcs = srcs.data();
  } else if (!srcs.empty()) {
    args.first_src = srcs[0];
    args.src_stride = sources.stride;
  }
  args.n_srcs = srcs.size();
  args.count = work.count();
  args.type = work.type.id;
  args.op = work.op;
  args.scale = layout.scale ? &*layout.scale : nullptr;
  if (work.leading == Leading::kApart) args.leading_src = apart.data();
  if (work.leading == Leading::kInPlace) args.leading_src = dsts[in_place];
  if (work.leading == Leading::kOneStrideBefore) args.leading_src = sources.before_first;
  if (work.result.id != work.type.id || args.count % 2 == 0) args.dst_type = work.result.id;
  ck_assert_ok(everyarch_reduce_general(backend().queue(), &args));
  std::vector<Bytes> got(results.size());
  std::transform(results.begin(), results.end(), got.begin(), [](const Buffer &result) { return result.read(); });
  return got;
}

void expect(const Work &work, const Bytes &wanted) {
  const Layout &layout = work.layout;
  for (const Bytes &got : run(work)) {
    const std::string difference = reference::difference(got, wanted, work.result);
    ck_assert_msg(difference.empty(),
                  "operator %d, leading %d at %zu, %zu sources of %zu %s at %zu + %zu i (stride %d), %zu destinations "
                  "at %zu + %zu i, scale %g: %s",
                  work.op, static_cast<int>(work.leading), work.leading_offset, work.sources.size(), work.count(),
                  work.type.name, layout.src_offset, layout.src_step, layout.stride_direction, layout.n_dsts,
                  layout.dst_offset, layout.dst_step, layout.scale.value_or(1), difference.c_str());
  }
}

void expect_reference(const Work &work) {
  expect(work, reference::reduce_to(work.result, work.leading == Leading::kNone ? Bytes{} : work.leading_data,
                                    work.sources, work.type, work.op, work.layout.scale));
}

Bytes repeated(double value, const Type &type, std::size_t count) {
  const Bytes one = reference::encode(value, type);
  Bytes all(count * type.bytes);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = one[i % one.size()];
  return all;
}

// Up to 255 others make a list with it, and more do not.
START_TEST(a_leading_source_with_every_operator) {
  const Type &type = kTypes.at(static_cast<std::size_t>(_i));
  for (const auto &[n_srcs, count] : {std::pair{0U, 70U},
                                      {1U, 301U},
                                      {7U, 301U},
                                      {255U, 3U},
                                      {256U, 1U},
                                      {256U, 7U},
                                      {259U, 300U / static_cast<unsigned>(type.bytes)}}) {
    Work work = random_work(type, type, {}, n_srcs, count);
    for (const everyarch_op op : reference::operators_of(type)) {
      work.op = op;
      const Bytes wanted = reference::reduce_to(type, work.leading_data, work.sources, type, op);
      for (const Leading leading : {Leading::kApart, Leading::kInPlace, Leading::kOneStrideBefore}) {
        work.leading = leading;
        work.layout.stride_direction = leading == Leading::kInPlace && n_srcs < EVERYARCH_MAX_SOURCES ? 0 : 1;
        expect(work, wanted);
      }
    }
  }
}
END_TEST

// Too long for the reference, and long enough for the code that serves middling and wide sources.
START_TEST(a_leading_source_before_many_long_ones) {
  const std::size_t count = _i == 2 ? 70001 : 3000001;
  const Type &type = _i == 0 ? reference::kI32 : kF32;
  const Buffer one(repeated(1, type, count), 0, Buffer::kSource);
  const Buffer dst(repeated(301, type, count), 4, Buffer::kDestination);
  void *const dsts = dst.data();
  const everyarch_reduce_args args{sizeof args, &dsts, 1,     nullptr, one.data(),
                                   0,           299,   count, type.id, _i == 0 ? EVERYARCH_SUM : EVERYARCH_AVG,
                                   nullptr,     dsts,  {},    0};
  ck_assert_ok(everyarch_reduce_general(backend().queue(), &args));
  ck_assert(dst.read() == repeated(_i == 0 ? 600 : 2, type, count));
}
END_TEST

START_TEST(the_most_sources_count_the_leading_one) {
  for (const auto &[type, result] : {std::pair{reference::kU8, reference::kU8}, {kBf16, kF32}}) {
    Work work{type,
              result,
              EVERYARCH_AVG,
              repeated(255, result, 3),
              {EVERYARCH_MAX_STRIDED_SOURCES - 1, repeated(255, type, 3)}};
    work.layout.stride_direction = 1;
    expect(work, work.leading_data);
  }
}
END_TEST

START_TEST(each_pair_of_types) {
  const auto &[type, result] = kMixtures.at(static_cast<std::size_t>(_i));
  for (const std::size_t n_srcs : {1U, 2U, 3U, 8U, 9U}) {
    for (const everyarch_op op : {EVERYARCH_SUM, EVERYARCH_AVG}) {
      Work work = random_work(type, result, op, n_srcs, 1003);
      for (const Leading leading : {Leading::kNone, Leading::kApart, Leading::kInPlace}) {
        work.leading = leading;
        expect_reference(work);
      }
    }
  }
}
END_TEST

// The CPU takes blocks of 64, and has two ways with what is left.
START_TEST(every_remainder_is_reduced) {
  const auto &[type, result] = kMixtures.at(static_cast<std::size_t>(_i));
  for (const std::size_t count : {1U, 7U, 8U, 63U, 64U, 71U, 72U, 127U}) {
    Work work = random_work(type, result, count % 2 == 0 ? EVERYARCH_SUM : EVERYARCH_AVG, 3, count);
    for (const Leading leading : {Leading::kNone, Leading::kInPlace}) {
      work.leading = leading;
      expect_reference(work);
    }
  }
}
END_TEST

// Each small float is widened; and from each, an f32 is narrowed that lies just before, at and after the next tie.
START_TEST(every_value_is_converted) {
  const auto &[type, result] = kMixtures.at(static_cast<std::size_t>(_i));
  const Type &small = type.id == EVERYARCH_F32 ? result : type;
  Bytes source;
  for (unsigned code = 0; code < 1U << (8 * small.bytes); ++code)
    for (unsigned i = 0; i < small.bytes; ++i) source.push_back(static_cast<std::byte>(code >> (8 * i)));
  if (type.id == EVERYARCH_F32) {
    const Bytes exact = reference::reduce_to(kF32, {}, {source}, small, EVERYARCH_SUM);
    const std::uint32_t tie = 1U << (22 - small.fraction_bits);
    std::vector<std::uint32_t> near_ties(exact.size() / 4);
    std::memcpy(near_ties.data(), exact.data(), exact.size());
    for (std::size_t i = 0; i < near_ties.size(); ++i) near_ties[i] += tie - 1 + static_cast<std::uint32_t>(i % 3);
    // A NaN whose payload lies only in the bits that are dropped.
    near_ties[1] = 0x7f800001;
    source.resize(exact.size());
    std::memcpy(source.data(), near_ties.data(), source.size());
  }
  expect_reference({type, result, EVERYARCH_SUM, Bytes(result.bytes << (8 * small.bytes)), {source}, Leading::kNone});
}
END_TEST

START_TEST(the_result_is_rounded_once) {
  constexpr std::size_t count = 200;
  const auto sum = [](const Type &type, const Type &result, double leading, double other, std::size_t n_others) {
    return Work{type,
                result,
                EVERYARCH_SUM,
                repeated(leading, result, count),
                {n_others, repeated(other, type, count)},
                Leading::kInPlace};
  };
  expect(sum(kBf16, kF32, 65536, 1, 3), repeated(65539, kF32, count));
  expect(sum(kF32, kBf16, 256, 0.75, 4), repeated(260, kBf16, count));
  expect(sum(kF16, kF32, 1, 65504, 2), repeated(131009, kF32, count));
  expect(sum(reference::kE4m3, kF32, 0.5, 448, 2), repeated(896.5, kF32, count));
  expect(sum(kF32, kF16, 65504, 16, 1), repeated(HUGE_VAL, kF16, count));
  expect(sum(kBf16, kF32, -0.0, -0.0, 2), repeated(-0.0, kF32, count));
}
END_TEST

START_TEST(a_total_that_overflows_is_rescued_even_in_place) {
  constexpr std::size_t count = 333;
  constexpr double large = 0x1.8p127;
  for (const auto &[type, result] : {std::pair{kBf16, kF32}, {kF32, kBf16}, {kF32, kF32}, {kBf16, kBf16}}) {
    for (const std::size_t n_srcs : {1U, 511U}) {
      Work work{type,
                result,
                EVERYARCH_AVG,
                repeated(large, result, count),
                {n_srcs, repeated(large, type, count)},
                Leading::kInPlace};
      work.layout.stride_direction = 1;
      expect(work, work.leading_data);
      work.op = EVERYARCH_SUM;
      expect(work, repeated(HUGE_VAL, result, count));
      work.layout.scale = 1 / static_cast<double>(n_srcs + 1);
      expect(work, work.leading_data);
    }
  }
  // The scale overflows f32, and the result does not.
  Work work{kF16, kF32, EVERYARCH_SUM, repeated(0, kF32, count), {repeated(0x1p-20, kF16, count)}};
  work.layout.scale = 0x1p140;
  expect(work, repeated(0x1p120, kF32, count));
}
END_TEST

START_TEST(random_shapes) {
  for (unsigned seed = 60 * static_cast<unsigned>(_i), end = seed + 60; seed < end; ++seed) {
    Choices choose(seed);
    const bool is_mixed = _i % 2 == 0;
    const Type &same = kTypes.at(choose.between(0, kTypes.size() - 1));
    const auto [type, result] =
        is_mixed ? kMixtures.at(choose.between(0, kMixtures.size() - 1)) : std::array{same, same};
    const std::vector ops = is_mixed ? std::vector{EVERYARCH_SUM, EVERYARCH_AVG} : reference::operators_of(type);
    const everyarch_op op = ops[choose.between(0, ops.size() - 1)];
    const std::size_t n_srcs = choose.one_in(3) ? choose.between(256, 600) : choose.size(1, 256) - 1;
    Work work = random_work(type, result, op, n_srcs, choose.size(1, 40000 / (n_srcs + 1)));
    work.leading = is_mixed && n_srcs > 0 && choose.one_in(3) ? Leading::kNone
                   : choose.one_in(2)                         ? Leading::kApart
                                                              : Leading::kInPlace;
    Layout &layout = work.layout;
    if (!choose.one_in(3))
      for (std::size_t *offset :
           {&layout.dst_offset, &layout.dst_step, &layout.src_offset, &layout.src_step, &work.leading_offset})
        *offset = choose.among({0, 0, 1, 2, 5, 16});
    layout.n_dsts = choose.among({1, 1, 1, 2, 8});
    layout.in_place_source = choose.between(0, layout.n_dsts - 1);
    layout.stride_direction = n_srcs < EVERYARCH_MAX_SOURCES && choose.one_in(2) ? 0 : choose.one_in(3) ? -1 : 1;
    if (!type.is_integer() && (op == EVERYARCH_SUM || op == EVERYARCH_PROD) && choose.one_in(2)) layout.scale = -0.3;
    work.on_host = choose.one_in(8);
    choose.limit_blocks();
    expect_reference(work);
  }
}
END_TEST

START_TEST(only_the_documented_pairs_of_types_are_taken) {
  for (const Type &type : kTypes)
    for (const Type &result : kTypes)
      for (const everyarch_op op : reference::operators_of(type)) {
        const bool is_mixture = std::any_of(kMixtures.begin(), kMixtures.end(), [&](const auto &pair) {
          return pair[0].id == type.id && pair[1].id == result.id;
        });
        const bool is_taken = type.id == result.id || (is_mixture && (op == EVERYARCH_SUM || op == EVERYARCH_AVG));
        const everyarch_reduce_args args{sizeof args, nullptr, 0,  nullptr, nullptr, 0,         0,
                                         0,           type.id, op, nullptr, nullptr, result.id, 0};
        ck_assert_int_eq(everyarch_reduce_general(backend().queue(), &args),
                         is_taken ? EVERYARCH_OK : EVERYARCH_ERROR_UNSUPPORTED);
      }
}
END_TEST

START_TEST(bad_arguments) {
  const Bytes content = random_bytes(512, 1);
  const Buffer buffer(content, 0, Buffer::kDestination);
  std::byte *const at = buffer.data();
  void *const dst = at + 64;
  using Args = everyarch_reduce_args;
  Args base{sizeof base,    &dst,          1,       nullptr, at + 256,      16, 3, 8,
            EVERYARCH_BF16, EVERYARCH_SUM, nullptr, dst,     EVERYARCH_F32, 0};
  const auto fails = [&](auto Args::*field, auto value, const char *text,
                         everyarch_status status = EVERYARCH_ERROR_INVALID_ARGUMENT) {
    Args args = base;
    args.*field = static_cast<std::remove_reference_t<decltype(args.*field)>>(value);
    expect_failure(everyarch_reduce_general(backend().queue(), &args), status, text);
  };
  fails(&Args::dst_type, 17, "17 is no everyarch_type");
  fails(&Args::dst_type, EVERYARCH_F16, "dst_type is F16, but BF16 reduces to itself or to F32.",
        EVERYARCH_ERROR_UNSUPPORTED);
  fails(&Args::type, EVERYARCH_F64, "F64 reduces to itself only.", EVERYARCH_ERROR_UNSUPPORTED);
  fails(&Args::op, EVERYARCH_MAX, "Leave dst_type 0 for MAX", EVERYARCH_ERROR_UNSUPPORTED);
  fails(&Args::reserved, 1, "Update the library", EVERYARCH_ERROR_UNSUPPORTED);
  fails(&Args::leading_src, at + 2, "is not aligned to 4");
  fails(&Args::leading_src, at + 92, "dsts[0] and leading_src overlap");
  fails(&Args::leading_src, at + 36, "dsts[0] and leading_src overlap");
  fails(&Args::first_src, dst, "their elements differ in size");
  fails(&Args::first_src, at + 94, "source 1");
  fails(&Args::first_src, at + 18, "source 3");
  fails(&Args::n_srcs, EVERYARCH_MAX_STRIDED_SOURCES, "after leading_src a reduction takes 0 to 65534");
  fails(&Args::count, SIZE_MAX / 4 + 2, "overflows size_t at 4 bytes");

  const std::vector<const void *> srcs(EVERYARCH_MAX_SOURCES, dst);
  base = {sizeof base,   &dst,          1,       srcs.data(), nullptr,        0, 1, 8,
          EVERYARCH_F32, EVERYARCH_SUM, nullptr, at,          EVERYARCH_BF16, 0};
  fails(&Args::leading_src, nullptr, "their elements differ in size");
  fails(&Args::n_srcs, srcs.size(), "after leading_src a reduction takes 0 to 255");
  ck_assert(buffer.read() == content);
}
END_TEST

// What follows the struct of a program built with 1.0.0 is not the library's to read.
START_TEST(a_struct_that_ends_with_the_scale) {
  const Buffer dst(repeated(1, kF32, 5), 0, Buffer::kDestination);
  void *const dsts = dst.data();
  const everyarch_reduce_args args{offsetof(everyarch_reduce_args, leading_src),
                                   &dsts,
                                   1,
                                   nullptr,
                                   dsts,
                                   0,
                                   2,
                                   5,
                                   EVERYARCH_F32,
                                   EVERYARCH_SUM,
                                   nullptr,
                                   dsts,
                                   EVERYARCH_I8,
                                   1};
  ck_assert_ok(everyarch_reduce_general(backend().queue(), &args));
  ck_assert(dst.read() == repeated(2, kF32, 5));
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("mixed", {{a_leading_source_with_every_operator, kTypes.size()},
                            {a_leading_source_before_many_long_ones, 3},
                            {the_most_sources_count_the_leading_one},
                            {each_pair_of_types, kMixtures.size()},
                            {every_remainder_is_reduced, kMixtures.size()},
                            {every_value_is_converted, kMixtures.size()},
                            {the_result_is_rounded_once},
                            {a_total_that_overflows_is_rescued_even_in_place},
                            {random_shapes, 6},
                            {only_the_documented_pairs_of_types_are_taken},
                            {bad_arguments},
                            {a_struct_that_ends_with_the_scale}});
}
