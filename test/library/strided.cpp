// Strided copies of each kind of shape that a back end may treat in a way of its own, against a plain loop.
#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <sstream>

#include "choices.hpp"
#include "harness.hpp"

namespace {

using Sizes = std::vector<std::size_t>;

// More than 32 blocks move in one turn.
constexpr std::size_t kLargeBytes = 2300000;

// How one side lies in memory.
struct Nesting {
  Sizes order;            // of the dimensions, from the densest; any that is left out has a stride of 0
  std::size_t step = 1;   // in elements, along the densest
  std::size_t gap = 0;    // in bytes, after each of those steps
  bool mirrored = false;  // the densest runs backwards
};

struct Shape {
  std::size_t element_bytes;
  Sizes extents;
  Nesting dst;
  Nesting src;
};

// The fastest paths ask for alignment, so that has to be common.
enum Tidiness { kDense, kPaddedByVectors, kPaddedByElements, kPaddedByBytes };

struct Side {
  std::array<std::ptrdiff_t, EVERYARCH_MAX_DIMENSIONS> strides{};
  std::ptrdiff_t origin = 0;
  std::size_t bytes;
  std::size_t misalignment;

  Side(const Shape &shape, const Nesting &nesting, Tidiness tidiness, bool may_reverse, Choices &choose)
      : bytes(shape.element_bytes) {
    const std::size_t unit = std::array<std::size_t, 4>{0, 16, shape.element_bytes, 1}.at(tidiness);
    misalignment = unit * choose.between(0, 33) % 256;
    std::size_t pitch = shape.element_bytes * nesting.step + nesting.gap;
    for (const std::size_t i : nesting.order) {
      const std::size_t span = pitch * (shape.extents[i] - 1);
      const bool backwards = (nesting.mirrored && i == nesting.order[0]) || (may_reverse && choose.one_in(2));
      strides.at(i) = static_cast<std::ptrdiff_t>(pitch) * (backwards ? -1 : 1);
      origin += backwards ? static_cast<std::ptrdiff_t>(span) : 0;
      bytes += span;
      pitch *= shape.extents[i];
      if (unit != 0 && choose.one_in(2)) pitch = (pitch / unit + choose.between(1, 5)) * unit;
    }
  }
};

// Cut from one stock, because making random bytes takes longer than copying them.
Bytes noise(std::size_t size, Choices &choose) {
  static const Bytes stock = random_bytes(300007, 1);
  Bytes bytes(size);
  for (std::size_t at = 0; at < size;) {
    const std::size_t from = choose.between(0, stock.size() / 2);
    const std::size_t length = std::min(size - at, stock.size() - from);
    std::memcpy(&bytes[at], &stock[from], length);
    at += length;
  }
  return bytes;
}

void copy_plainly(std::byte *dst, const Side &to, const std::byte *src, const Side &from, const Shape &shape) {
  std::array<std::ptrdiff_t, EVERYARCH_MAX_DIMENSIONS> extents{1, 1, 1, 1};
  std::copy(shape.extents.begin(), shape.extents.end(), extents.begin());
  const auto [a, b, c, d] = to.strides;
  const auto [p, q, r, s] = from.strides;
  for (std::ptrdiff_t l = 0; l < extents[3]; ++l)
    for (std::ptrdiff_t k = 0; k < extents[2]; ++k)
      for (std::ptrdiff_t j = 0; j < extents[1]; ++j)
        for (std::ptrdiff_t i = 0; i < extents[0]; ++i)
          std::memcpy(dst + (to.origin + i * a + j * b + k * c + l * d),
                      src + (from.origin + i * p + j * q + k * r + l * s), shape.element_bytes);
}

void expect_copy(const Shape &shape, Tidiness tidiness, Choices &choose) {
  const Side to(shape, shape.dst, tidiness, tidiness != kDense && choose.one_in(6), choose);
  const Side from(shape, shape.src, tidiness, tidiness != kDense && choose.one_in(6), choose);
  const Bytes content = noise(from.bytes, choose);
  Bytes wanted = noise(to.bytes, choose);
  const Buffer src(content, from.misalignment, Buffer::kSource);
  const Buffer dst(wanted, to.misalignment, Buffer::kDestination);
  copy_plainly(wanted.data(), to, content.data(), from, shape);

  Sizes listed(shape.extents.size());
  std::iota(listed.begin(), listed.end(), 0);
  choose.shuffle(listed);
  Sizes extents;
  std::vector<std::ptrdiff_t> dst_strides;
  std::vector<std::ptrdiff_t> src_strides;
  std::ostringstream dimensions;
  for (const std::size_t i : listed) {
    extents.push_back(shape.extents[i]);
    dst_strides.push_back(to.strides.at(i));
    src_strides.push_back(from.strides.at(i));
    dimensions << " {" << extents.back() << ", " << dst_strides.back() << ", " << src_strides.back() << "}";
  }
  const std::size_t limit = choose.limit_blocks();
  ck_assert_ok(everyarch_copy_strided(backend().queue(), dst.data() + to.origin, dst_strides.data(),
                                      src.data() + from.origin, src_strides.data(), extents.data(), extents.size(),
                                      shape.element_bytes));
  const Bytes got = dst.read();
  if (std::memcmp(got.data(), wanted.data(), got.size()) == 0) return;
  ck_abort_msg("byte %td is wrong: elements of %zu, {extent, dst, src}%s, dst at %zu, src at %zu, limit %zu",
               std::mismatch(got.begin(), got.end(), wanted.begin()).first - got.begin(), shape.element_bytes,
               dimensions.str().c_str(), to.misalignment, from.misalignment, limit);
}

void expect_dense_and_padded(const Shape &shape, Choices &choose) {
  expect_copy(shape, kDense, choose);
  expect_copy(shape, static_cast<Tidiness>(choose.between(kPaddedByVectors, kPaddedByBytes)), choose);
}

std::size_t any_element(Choices &choose) {
  return choose.one_in(4) ? choose.among({3, 5, 6, 12, 24, 32}) : choose.among({1, 1, 2, 2, 4, 4, 8, 16});
}

Shape transpose(std::size_t element_bytes, std::size_t rows, std::size_t columns, std::size_t batch = 1) {
  return {element_bytes, {rows, columns, batch}, {{0, 1, 2}}, {{1, 0, 2}}};
}

START_TEST(transposes_and_permutations) {
  Choices choose(1);
  for (const std::size_t element : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, 12U, 13U, 14U, 15U, 16U, 24U}) {
    const std::size_t across = std::max<std::size_t>(512 / element, 64);
    expect_dense_and_padded(transpose(element, 512, across), choose);
    expect_dense_and_padded(transpose(element, 259, across + 1), choose);
    expect_dense_and_padded(transpose(element, across - 1, 257), choose);
  }
  for (int turn = 0; turn < 100; ++turn) {
    const std::size_t element = any_element(choose);
    const std::size_t rows = choose.size(8, 600);
    expect_dense_and_padded(transpose(element, rows, choose.size(8, 200000 / element / rows), 1 + choose.one_in(4)),
                            choose);
  }
  for (const Sizes &in_order : {Sizes{0, 1, 2}, Sizes{0, 1, 2, 3}})
    for (Sizes order = in_order; std::next_permutation(order.begin(), order.end());)
      for (int turn = 0; turn < 3; ++turn) {
        Shape shape{any_element(choose), {}, {in_order}, {order}};
        for (std::size_t room = 200000 / shape.element_bytes; shape.extents.size() < order.size();) {
          const std::size_t later = order.size() - shape.extents.size() - 1;
          shape.extents.push_back(choose.size(later > 1 ? 9 : 2, std::min<std::size_t>(room >> later, 300)));
          room /= shape.extents.back();
        }
        choose.shuffle(shape.extents);
        expect_dense_and_padded(shape, choose);
      }
  expect_dense_and_padded(transpose(4, 768, kLargeBytes / 4 / 768), choose);
  expect_dense_and_padded(transpose(2, 49, 96, kLargeBytes / 2 / 49 / 96), choose);
}
END_TEST

START_TEST(few_channels_in_both_directions) {
  Choices choose(2);
  for (std::size_t channels = 2; channels <= 33; ++channels)
    for (const std::size_t element : {1U, 2U, 4U, 0U}) {
      const std::size_t bytes = element != 0 ? element : choose.among({3, 6, 8, 8, 12, 16});
      const std::size_t pixels = choose.size(200, 60000 / bytes / channels);
      const std::size_t images = choose.among({1, 1, 3});
      expect_dense_and_padded(transpose(bytes, channels, pixels, images), choose);
      expect_dense_and_padded(transpose(bytes, pixels, channels, images), choose);
    }
  expect_copy(transpose(1, kLargeBytes / 3, 3), kDense, choose);
  expect_copy(transpose(4, 8, kLargeBytes / 32), kDense, choose);
}
END_TEST

START_TEST(narrow_rows_every_nth_element_and_fills) {
  Choices choose(3);
  const auto both_ways = [&](const Shape &shape) {
    expect_dense_and_padded(shape, choose);
    expect_dense_and_padded({shape.element_bytes, shape.extents, shape.src, shape.dst}, choose);
  };
  for (std::size_t turn = 1; turn <= 100; ++turn) {
    const std::size_t row = turn <= 70 ? turn : choose.size(71, 1100);
    const std::size_t gap = choose.one_in(2) ? 16 - row % 16 : choose.size(1, 200);
    const Nesting packed{{0, 1}, 1, choose.one_in(5) ? choose.size(1, 20) : 0};
    both_ways({row, {choose.size(20, 60000 / (row + gap)), choose.among({1, 1, 3})}, packed, {{0, 1}, 1, gap}});
  }
  for (const std::size_t element : {1U, 2U, 3U, 4U, 8U, 16U})
    for (const std::size_t nth : {2U, 3U, 4U, 5U, 8U, 17U}) {
      both_ways({element, {choose.size(300, 150000 / element / nth)}, {{0}}, {{0}, nth}});
      const Nesting other{{0, 1, 2}, choose.among({1, 1, nth})};
      both_ways({element, {choose.size(2, 300), choose.size(2, 9), 2}, other, {{0, 1, 2}, nth}});
    }
  for (std::size_t turn = 0; turn < 96; ++turn) {
    // Each choice of the dimensions along which the source stands still.
    Shape shape{any_element(choose), {choose.size(2, 2000)}, {{0, 1, 2}, choose.among({1, 1, 1, 2})}, {}};
    shape.extents.insert(shape.extents.end(), {choose.size(1, 40000 / shape.element_bytes / shape.extents[0]), 2});
    for (std::size_t i = 0; i < 3; ++i)
      if ((turn % 7 >> i & 1U) != 0) shape.src.order.push_back(i);
    expect_dense_and_padded(shape, choose);
  }
  for (int turn = 0; turn < 20; ++turn)
    both_ways({any_element(choose), {choose.size(9, 3000), choose.among({1, 3})}, {{0, 1}}, {{0, 1}, 1, 0, true}});
  both_ways({124, {kLargeBytes / 124}, {{0}}, {{0}, 1, 4}});
  expect_copy({2, {kLargeBytes / 2}, {{0}}, {{0}, 2}}, kDense, choose);
  expect_copy({4, {kLargeBytes / 4}, {{0}}, {}}, kDense, choose);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

// Few tests, because each pays for starting CUDA.
Suite *make_suite() {
  return suite_of(
      "strided",
      {{transposes_and_permutations}, {few_channels_in_both_directions}, {narrow_rows_every_nth_element_and_fills}});
}
