#include <cmath>
#include <random>

#include "harness.hpp"
#include "reference.hpp"

namespace {

using namespace reference;

Bytes total_of(const Bytes &elements, const Type &type, everyarch_op op, const Type &result, std::size_t offset = 0) {
  const Buffer src(elements, offset * type.part_bytes(), Buffer::kSource);
  const Buffer dst(random_bytes(result.bytes, 3), result.part_bytes(), Buffer::kDestination);
  ck_assert_ok(everyarch_reduce_scalar(backend().queue(), dst.data(), result.id, src.data(),
                                       elements.size() / type.bytes, type.id, op));
  return dst.read();
}

// Floats on which every order gives the same result, yet each element counts.
Bytes orderless_elements(const Type &type, everyarch_op op, std::size_t count, std::mt19937 &random) {
  if (type.is_integer() && op != EVERYARCH_PROD && count % 2 == 1)
    return random_elements(type, count, static_cast<unsigned>(random()));
  const std::size_t odd_one = random() % count;
  Bytes elements;
  for (std::size_t i = 0; i < count; ++i) {
    const double sign = random() % 2 == 0 ? 1 : -1;
    double value = sign * static_cast<double>(1 + random() % 3);
    if (op == EVERYARCH_PROD)
      value = i == odd_one ? 3 : sign;
    else if (i == odd_one)
      value = op == EVERYARCH_LAND ? 0 : 12 * sign;
    Bytes element = encode(value, type);
    elements.insert(elements.end(), element.begin(), element.end());
    if (type.kind != kComplex) continue;
    // With no part 0, whose sign would depend on the order.
    element = encode(op != EVERYARCH_PROD ? 2 : i == odd_one ? 2 : 0, type);
    elements.insert(elements.end(), element.begin(), element.end());
  }
  return elements;
}

START_TEST(every_operator_and_result_type) {
  const Type &type = kTypes.at(static_cast<std::size_t>(_i));
  std::mt19937 random(static_cast<unsigned>(_i));
  for (const everyarch_op op : operators_of(type))
    for (const std::size_t count : {1U, 2U, 63U, 64U, 201U, 16384U, 49153U, 70000U}) {
      const Bytes elements = orderless_elements(type, op, count, random);
      ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), random() % 2 * 2));
      for (const Type &result : {type, widening_of(type)}) {
        const std::string found = difference(total_of(elements, type, op, result, random() % 3),
                                             reduce_to_scalar(elements, type, op, result), result);
        ck_assert_msg(found.empty(), "operator %d on %zu %s: %s", op, count, type.name, found.c_str());
      }
    }
  ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), 0));
}
END_TEST

START_TEST(nothing_gives_the_identity) {
  const auto expect = [](const Type &type, everyarch_op op, const Type &result, double identity) {
    ck_assert_msg(total_of({}, type, op, result) == encode(identity, result), "operator %d on %s", op, type.name);
  };
  expect(kF32, EVERYARCH_SUM, kF32, 0);
  expect(kF16, EVERYARCH_PROD, kF16, 1);
  expect(kBf16, EVERYARCH_MIN, kF32, HUGE_VAL);
  expect(kBf16, EVERYARCH_MAX, kBf16, -HUGE_VAL);
  expect(kE4m3, EVERYARCH_MAX, kE4m3, -448);
  expect(kE4m3, EVERYARCH_MIN, kF32, HUGE_VAL);
  expect(kI8, EVERYARCH_MAX, kI64, -128);
  expect(kI8, EVERYARCH_BAND, kI64, -1);
  expect(kU8, EVERYARCH_MIN, kU64, 255);
  expect(kI32, EVERYARCH_LAND, kI32, 1);
  expect(kI32, EVERYARCH_LXOR, kI32, 0);
}
END_TEST

START_TEST(a_nan_is_found_wherever_it_stands) {
  for (const std::size_t place : {0U, 1U, 777U, 49999U})
    for (const everyarch_op op : {EVERYARCH_MIN, EVERYARCH_MAX}) {
      Bytes elements(100000);
      elements[2 * place] = elements[2 * place + 1] = std::byte{0x7f};
      ck_assert(difference(total_of(elements, kF16, op, kF32, 1), encode(std::nan(""), kF32), kF32).empty());
    }
}
END_TEST

START_TEST(extremes_of_each_pair_of_special_floats) {
  std::mt19937 random(1);
  for (const Type &type : kTypes) {
    if (type.kind != kReal) continue;
    std::vector<Bytes> specials;
    for (const double size : {0.0, 2.0, 3.0, HUGE_VAL, std::nan("")})
      for (const std::byte sign : {std::byte{0}, std::byte{0x80}})
        specials.emplace_back(encode(size, type)).back() |= sign;
    for (const Bytes &common : specials)
      for (const Bytes &rare : specials) {
        Bytes elements;
        for (std::size_t i = 0, place = random() % 150; i < 150; ++i)
          for (const std::byte byte : i == place ? rare : common) elements.push_back(byte);
        for (const everyarch_op op : {EVERYARCH_MIN, EVERYARCH_MAX}) {
          const std::string found =
              difference(total_of(elements, type, op, type), reduce_to_scalar(elements, type, op, type), type);
          ck_assert_msg(found.empty(), "operator %d: %s", op, found.c_str());
        }
      }
  }
}
END_TEST

START_TEST(a_lone_complex_number_is_its_own_product) {
  for (const Type &type : {kC64, kTypes.back()})
    for (const auto &[real, imaginary] : {std::pair{HUGE_VAL, 0.0}, {1, -0.0}}) {
      Bytes element = encode(real, type);
      for (const std::byte byte : encode(imaginary, type)) element.push_back(byte);
      ck_assert(total_of(element, type, EVERYARCH_PROD, type) == element);
    }
}
END_TEST

START_TEST(long_sums_keep_counting_and_repeat_exactly) {
  ck_assert(total_of(Bytes(1 << 26, std::byte{0x38}), kE4m3, EVERYARCH_SUM, kF32) == encode(1 << 26, kF32));

  Bytes elements = random_bytes(1 << 22, 1);
  for (std::size_t high = 3; high < elements.size(); high += 4)
    elements[high] = (elements[high] & std::byte{0x81}) | std::byte{0x3e};
  const Bytes first = total_of(elements, kF32, EVERYARCH_SUM, kF32);
  for (int run = 0; run < 10; ++run) ck_assert(total_of(elements, kF32, EVERYARCH_SUM, kF32) == first);
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("scalar", {{every_operator_and_result_type, kTypes.size()},
                             {nothing_gives_the_identity},
                             {a_nan_is_found_wherever_it_stands},
                             {extremes_of_each_pair_of_special_floats},
                             {a_lone_complex_number_is_its_own_product},
                             {long_sums_keep_counting_and_repeat_exactly}});
}
