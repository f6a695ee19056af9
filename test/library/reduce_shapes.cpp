// Reductions of each kind of shape that a back end may treat in a way of its own, with and without a limit on blocks.
//
// The reference is slow. So it reduces a few columns, and each element of a case repeats one of them, chosen at random.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "choices.hpp"
#include "harness.hpp"
#include "reference.hpp"

namespace {

using namespace reference;

// A whole period of the kinds of values in random_elements().
constexpr std::size_t kColumns = 14;

struct Case {
  Type type;
  everyarch_op op;
  std::size_t n_srcs;
  std::size_t count;
  std::size_t n_dsts = 1;
  bool overflows = false;
};

// Sources are drawn from a stock, so that they cost little to make.
std::vector<Bytes> stock_for(const Case &shape, Choices &choose) {
  const Type &type = shape.type;
  const std::size_t rows = std::min<std::size_t>(shape.n_srcs, 61);
  const Bytes all = random_elements(type, rows * kColumns, static_cast<unsigned>(choose.between(0, 1000000)));
  std::vector<Bytes> stock;
  for (const std::byte *row = all.data(); stock.size() < rows; row += kColumns * type.bytes) {
    Bytes &columns = stock.emplace_back(row, row + kColumns * type.bytes);
    for (std::size_t at = 0; shape.overflows && at < columns.size(); at += 3 * type.part_bytes()) {
      const double share = static_cast<double>(choose.between(0, 190)) / 100 - 0.5;
      const Bytes large = encode(std::ldexp(share, type.part_bytes() == 8 ? 1023 : 127), type);
      std::copy(large.begin(), large.end(), &columns[at]);
    }
  }
  return stock;
}

Bytes spread(const Bytes &columns, const std::vector<std::size_t> &column_of, std::size_t element_bytes) {
  Bytes elements(column_of.size() * element_bytes);
  for (std::size_t i = 0; i < column_of.size(); ++i)
    std::memcpy(&elements[i * element_bytes], &columns[column_of[i] * element_bytes], element_bytes);
  return elements;
}

// The sources of a case, a stride apart in one array, and what they reduce to.
struct Problem {
  Bytes array;
  std::ptrdiff_t first = 0;
  std::ptrdiff_t stride = 0;
  bool is_listed;
  std::size_t swapped_pairs = 0;  // of neighbours, so that a list's misalignments follow no rule
  Bytes result;

  Problem(const Case &shape, std::size_t pitch, std::optional<double> scale, Choices &choose)
      : array(pitch * (shape.n_srcs - 1) + shape.count * shape.type.bytes),
        stride(static_cast<std::ptrdiff_t>(pitch)),
        is_listed(shape.n_srcs <= EVERYARCH_MAX_SOURCES && choose.one_in(2)) {
    if (is_listed && choose.one_in(2)) swapped_pairs = shape.n_srcs / 2;
    if (choose.one_in(5)) {
      first = stride * static_cast<std::ptrdiff_t>(shape.n_srcs - 1);
      stride = -stride;
    }
    std::vector<std::size_t> column_of(shape.count);
    for (std::size_t &column : column_of) column = choose.between(0, kColumns - 1);
    const std::vector<Bytes> stock = stock_for(shape, choose);
    std::vector<Bytes> whole_stock;
    whole_stock.reserve(stock.size());
    for (const Bytes &columns : stock) whole_stock.push_back(spread(columns, column_of, shape.type.bytes));
    std::vector<Bytes> sources;
    for (std::size_t i = 0; i < shape.n_srcs; ++i) {
      const std::size_t drawn = i < stock.size() ? i : choose.between(0, stock.size() - 1);
      sources.push_back(stock[drawn]);
      std::copy(whole_stock[drawn].begin(), whole_stock[drawn].end(), array.begin() + place_of(i));
    }
    result = spread(reduce(sources, shape.type, shape.op, scale), column_of, shape.type.bytes);
  }

  [[nodiscard]] std::ptrdiff_t place_of(std::size_t source) const {
    return first + static_cast<std::ptrdiff_t>(source / 2 < swapped_pairs ? source ^ 1 : source) * stride;
  }
};

void expect_reduction(const Case &shape, Choices &choose) {
  const Type &type = shape.type;
  const std::size_t bytes = shape.count * type.bytes;
  const bool aligned = choose.one_in(2);
  const auto misalignment = [&] { return choose.between(0, 40) * type.part_bytes(); };
  const std::size_t pitch = aligned ? (bytes + 15) / 16 * 16 : bytes + choose.among({0, 1, 3}) * type.part_bytes();
  std::optional<double> scale;
  if (!type.is_integer() && shape.op <= EVERYARCH_PROD && (shape.overflows || choose.one_in(3)))
    scale = 0.7 / static_cast<double>(shape.n_srcs);
  Problem problem(shape, pitch, scale, choose);

  const bool in_place = choose.one_in(3);
  const std::size_t src_offset = aligned ? 0 : misalignment();
  const Buffer src(problem.array, src_offset, in_place ? Buffer::kDestination : Buffer::kSource);
  const std::ptrdiff_t overwritten = problem.place_of(choose.among({0, shape.n_srcs / 2, shape.n_srcs - 1}));
  std::vector<Buffer> results;
  std::vector<void *> dsts;
  while (dsts.size() + (in_place ? 1 : 0) < shape.n_dsts) {
    const std::size_t offset = aligned && (dsts.empty() || choose.one_in(3)) ? 0 : misalignment();
    dsts.push_back(results.emplace_back(Bytes(bytes, std::byte{0x5a}), offset, Buffer::kDestination).data());
  }
  if (in_place) dsts.insert(choose.one_in(2) ? dsts.begin() : dsts.end(), src.data() + overwritten);

  everyarch_reduce_args args{};
  args.size = sizeof args;
  args.dsts = dsts.data();
  args.n_dsts = dsts.size();
  args.n_srcs = shape.n_srcs;
  args.count = shape.count;
  args.type = type.id;
  args.op = shape.op;
  args.scale = scale ? &*scale : nullptr;
  std::vector<const void *> list;
  if (problem.is_listed) {
    while (list.size() < shape.n_srcs) list.push_back(src.data() + problem.place_of(list.size()));
    args.srcs = list.data();
  } else {
    args.first_src = src.data() + problem.first;
    args.src_stride = problem.stride;
  }
  const std::size_t limit = choose.limit_blocks();
  ck_assert_ok(everyarch_reduce_general(backend().queue(), &args));

  const auto expect_result = [&](const Bytes &got, const char *where) {
    if (std::memcmp(got.data(), problem.result.data(), bytes) == 0) return;
    const std::string found = difference(got, problem.result, type);
    ck_assert_msg(
        found.empty(),
        "%s: operator %d, %zu %s sources of %zu at %zu with stride %td, %zu destinations, scale %g, limit %zu: %s",
        where, shape.op, shape.n_srcs, list.empty() ? "strided" : "listed", shape.count, src_offset, problem.stride,
        shape.n_dsts, scale.value_or(1), limit, found.c_str());
  };
  for (const Buffer &result : results) expect_result(result.read(), "apart");
  if (!in_place) return;
  const Bytes after = src.read();
  const Bytes got(after.begin() + overwritten, after.begin() + overwritten + static_cast<std::ptrdiff_t>(bytes));
  expect_result(got, "in place");
  std::copy(got.begin(), got.end(), problem.array.begin() + overwritten);
  ck_assert_msg(std::memcmp(after.data(), problem.array.data(), after.size()) == 0, "other sources were written");
}

Case with_many_sources(const Type &type, everyarch_op op, std::size_t least, std::size_t most, Choices &choose) {
  const std::size_t n_srcs = choose.size(least, most);
  const std::size_t count = choose.size(1, std::min<std::size_t>(5000, 1500000 / n_srcs / type.bytes));
  return {type, op, n_srcs, count, choose.among({1, 1, 1, 2, 8})};
}

START_TEST(many_sources_of_few_elements) {
  Choices choose(1);
  for (const Type &type : kTypes)
    for (const everyarch_op op : operators_of(type)) {
      expect_reduction(with_many_sources(type, op, 9, 64, choose), choose);
      expect_reduction(with_many_sources(type, op, 65, 400, choose), choose);
      expect_reduction(with_many_sources(type, op, 385, 1100, choose), choose);
    }
  for (int turn = 0; turn < 40; ++turn)
    expect_reduction(with_many_sources(turn % 2 == 0 ? kF32 : kBf16, EVERYARCH_SUM, 9, 1100, choose), choose);
  for (const Type &type : {kBf16, kF32, kTypes[EVERYARCH_F64 - 1], kC64, kTypes.back()})
    for (int turn = 0; turn < 8; ++turn) {
      Case shape = with_many_sources(type, turn % 2 == 0 ? EVERYARCH_AVG : EVERYARCH_SUM, 9, 700, choose);
      shape.overflows = true;
      expect_reduction(shape, choose);
    }
  expect_reduction({kF32, EVERYARCH_SUM, 300, 5000}, choose);
  // More than a CPU's caches hold.
  expect_reduction({kBf16, EVERYARCH_AVG, 67, 33001, 2, true}, choose);
  expect_reduction({kE4m3, EVERYARCH_SUM, 1001, 4300}, choose);
  expect_reduction({kI64, EVERYARCH_AVG, 129, 4300}, choose);
  expect_reduction({kI32, EVERYARCH_MAX, 17, 63001}, choose);
  expect_reduction({kF16, EVERYARCH_AVG, 4097, 257}, choose);
  expect_reduction({kF32, EVERYARCH_AVG, 9000, 70, 2, true}, choose);
  expect_reduction({kF32, EVERYARCH_SUM, EVERYARCH_MAX_STRIDED_SOURCES, 33}, choose);
  expect_reduction({kI8, EVERYARCH_AVG, EVERYARCH_MAX_STRIDED_SOURCES, 131}, choose);
  expect_reduction({kI64, EVERYARCH_SUM, EVERYARCH_MAX_STRIDED_SOURCES, 1}, choose);
}
END_TEST

START_TEST(few_sources_and_destinations_of_any_alignment) {
  Choices choose(2);
  for (const Type &type : kTypes) {
    const std::vector<everyarch_op> ops = operators_of(type);
    for (std::size_t turn = 0; turn < 16; ++turn) {
      const everyarch_op op = turn < ops.size() ? ops[turn] : turn % 2 == 0 ? EVERYARCH_SUM : EVERYARCH_AVG;
      const bool overflows = op == EVERYARCH_AVG && type.fraction_bits > 6 && type.id != EVERYARCH_F16;
      expect_reduction({type, op, choose.among({1, 2, 2, 3, 4, 5, 8, 9}), choose.size(100, 200000) / type.bytes,
                        choose.among({1, 2, 2, 3, 8}), overflows},
                       choose);
    }
  }
  // More than 32 blocks take in one turn.
  for (const std::size_t n_srcs : {2U, 2U, 3U, 8U})
    expect_reduction({kF32, EVERYARCH_SUM, n_srcs, 1200001 / n_srcs, choose.among({1, 2})}, choose);
}
END_TEST

// The counts of sources lie around the ends of a GPU thread's groups of loads, and the lengths on both sides of the
// threads that a GPU, or a few blocks, can hold.
START_TEST(commonest_sums_of_middling_shapes) {
  Choices choose(4);
  for (const Type &type : {kF32, kBf16, kTypes[EVERYARCH_F16 - 1], kI8, kC64})
    for (const std::size_t n_srcs : {1U, 3U, 4U, 5U, 8U, 9U, 16U, 17U, 32U, 33U, 64U, 65U, 257U})
      for (const bool is_long : {false, true}) {
        const std::size_t longest = std::min<std::size_t>(400000, 10000000 / n_srcs / type.bytes);
        const bool overflows = type.fraction_bits > 6 && type.id != EVERYARCH_F16 && choose.one_in(2);
        const everyarch_op op = type.is_integer() || choose.one_in(2) ? EVERYARCH_SUM : EVERYARCH_AVG;
        const std::size_t count = is_long ? choose.between(longest * 3 / 4, longest) : choose.size(1, 5000);
        expect_reduction({type, op, n_srcs, count, choose.among({1, 2, 3}), overflows}, choose);
      }
}
END_TEST

// A few elements, at both ends and anywhere between, among others that change nothing. So the order does not matter.
void expect_total(const Type &type, everyarch_op op, std::size_t count, Choices &choose) {
  const auto element_of = [&](double real, double imaginary) {
    Bytes element = encode(real, type);
    if (type.kind == kComplex)
      for (const std::byte byte : encode(imaginary, type)) element.push_back(byte);
    return element;
  };
  const bool is_extreme = op == EVERYARCH_MIN || op == EVERYARCH_MAX;
  const double neutral = op == EVERYARCH_BAND ? -1 : is_extreme ? 4 : op == EVERYARCH_PROD || op == EVERYARCH_LAND;
  Bytes elements = element_of(neutral, 0);
  elements.resize(count * type.bytes);
  for (std::size_t done = type.bytes; done < elements.size(); done *= 2)
    std::memcpy(&elements[done], elements.data(), std::min(done, elements.size() - done));
  Bytes few = element_of(neutral, 0);
  for (const std::size_t place : {std::size_t{0}, choose.between(1, count - 2), count - 1}) {
    const auto real = static_cast<double>(op == EVERYARCH_LAND ? choose.between(0, 3) : choose.between(1, 7));
    // With neither part of a product 0, whose sign would depend on the order.
    const Bytes element = element_of(real, 0.125);
    std::copy(element.begin(), element.end(), &elements[place * type.bytes]);
    few.insert(few.end(), element.begin(), element.end());
  }

  const Type result = choose.one_in(2) ? type : widening_of(type);
  const std::size_t offset = choose.among({0, 0, 1, 3, 17}) * type.part_bytes();
  const Buffer src(elements, offset, Buffer::kSource);
  const Buffer dst(Bytes(result.bytes, std::byte{0x5a}), 0, Buffer::kDestination);
  const std::size_t limit = choose.limit_blocks();
  ck_assert_ok(everyarch_reduce_scalar(backend().queue(), dst.data(), result.id, src.data(), count, type.id, op));
  const std::string found = difference(dst.read(), reduce_to_scalar(few, type, op, result), result);
  ck_assert_msg(found.empty(), "operator %d on %zu at %zu, limit %zu: %s", op, count, offset, limit, found.c_str());
}

// Here every element counts: small whole numbers, whose sum is exact in any order.
void expect_exact_sum(const Type &type, std::size_t count, Choices &choose) {
  const std::size_t parts = type.bytes / type.part_bytes();
  const std::array<Bytes, 3> codes{encode(1, type), encode(2, type), encode(3, type)};
  std::array<double, 2> sums{};
  Bytes elements(count * type.bytes);
  for (std::size_t i = 0; i < count * parts; ++i) {
    const std::size_t code = i * i / 1021 % codes.size();
    std::memcpy(&elements[i * type.part_bytes()], codes[code].data(), type.part_bytes());
    sums[i % parts] += static_cast<double>(code + 1);
  }
  const Type result = widening_of(type);
  Bytes wanted;
  for (std::size_t i = 0; i < parts; ++i)
    for (const std::byte byte : encode(sums[i], result)) wanted.push_back(byte);
  const Buffer src(elements, choose.among({0, 1, 3}) * type.part_bytes(), Buffer::kSource);
  for (const std::size_t limit : {0U, 1U, 3U, 32U}) {
    const Buffer dst(Bytes(result.bytes), 0, Buffer::kDestination);
    ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), limit));
    ck_assert_ok(
        everyarch_reduce_scalar(backend().queue(), dst.data(), result.id, src.data(), count, type.id, EVERYARCH_SUM));
    const std::string found = difference(dst.read(), wanted, result);
    ck_assert_msg(found.empty(), "%zu of %s, limit %zu: %s", count, type.name, limit, found.c_str());
  }
}

START_TEST(totals_under_limits) {
  Choices choose(3);
  for (const Type &type : kTypes) {
    for (const everyarch_op op : operators_of(type))
      if (op != EVERYARCH_AVG)
        for (const std::size_t least_bytes : {48U, 5000U, 100000U})
          expect_total(type, op, choose.size(least_bytes, 30 * least_bytes) / type.bytes, choose);
    expect_exact_sum(type, choose.size(100000, 600000) / type.bytes, choose);
  }
  expect_exact_sum(kF32, 1200001, choose);
  expect_exact_sum(kC64, 600001, choose);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

// Few tests, because each pays for starting CUDA.
Suite *make_suite() {
  return suite_of("reduce-shapes", {{many_sources_of_few_elements},
                                    {few_sources_and_destinations_of_any_alignment},
                                    {commonest_sums_of_middling_shapes},
                                    {totals_under_limits}});
}
