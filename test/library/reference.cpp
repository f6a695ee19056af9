#include "reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <sstream>

namespace reference {
namespace {

// Both float formats have 8 exponent bits; everything is done by arithmetic on doubles.
int fraction_bits(const Type &type) { return static_cast<int>(type.bytes) * 8 - 9; }

std::uint32_t bits_at(const Bytes &elements, std::size_t index, const Type &type) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &elements[index * type.bytes], type.bytes);
  return bits;
}

void set_bits(Bytes &elements, std::size_t index, const Type &type, std::uint32_t bits) {
  std::memcpy(&elements[index * type.bytes], &bits, type.bytes);
}

double decode(std::uint32_t bits, int fraction) {
  const double sign = (bits >> (fraction + 8)) != 0 ? -1 : 1;
  const auto exponent = static_cast<int>((bits >> fraction) & 255);
  const double part = std::ldexp(bits & ((1U << fraction) - 1), -fraction);
  if (exponent == 255) return part == 0 ? sign * HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return sign * (exponent == 0 ? std::ldexp(part, -126) : std::ldexp(1 + part, exponent - 127));
}

// Rounds to nearest even.
std::uint32_t encode(double value, int fraction) {
  const std::uint32_t infinity = 255U << fraction;
  if (std::isnan(value)) return infinity | 1;
  const std::uint32_t sign = std::signbit(value) ? 1U << (fraction + 8) : 0;
  const double size = std::fabs(value);
  if (size >= 0x1p128) return sign | infinity;
  const int exponent = size < 0x1p-126 ? -126 : std::ilogb(size);
  const auto steps = static_cast<std::uint32_t>(std::nearbyint(std::ldexp(size, fraction - exponent)));
  return sign | ((static_cast<std::uint32_t>(exponent + 126) << fraction) + steps);
}

double combine_floats(double a, double b, everyarch_op op) {
  // A double has over twice the digits of an f32, so rounding the sum twice does no harm.
  if (op == EVERYARCH_SUM) return decode(encode(a + b, 23), 23);
  if (std::isnan(a) || std::isnan(b)) return a + b;
  const bool a_is_lower = a == b ? std::signbit(a) : a < b;
  return a_is_lower == (op == EVERYARCH_MIN) ? a : b;
}

std::int64_t combine_integers(std::int64_t a, std::int64_t b, everyarch_op op) {
  if (op == EVERYARCH_SUM) return a + b;
  return op == EVERYARCH_MIN ? std::min(a, b) : std::max(a, b);
}

std::uint32_t reduce_element(const std::vector<Bytes> &sources, std::size_t index, const Type &type, everyarch_op op) {
  if (type.id == EVERYARCH_I32) {
    std::int64_t total = static_cast<std::int32_t>(bits_at(sources[0], index, type));
    for (std::size_t i = 1; i < sources.size(); ++i)
      total = combine_integers(total, static_cast<std::int32_t>(bits_at(sources[i], index, type)), op);
    return static_cast<std::uint32_t>(total);
  }
  const int fraction = fraction_bits(type);
  double total = decode(bits_at(sources[0], index, type), fraction);
  for (std::size_t i = 1; i < sources.size(); ++i)
    total = combine_floats(total, decode(bits_at(sources[i], index, type), fraction), op);
  return encode(total, fraction);
}

}  // namespace

Bytes reduce(const std::vector<Bytes> &sources, const Type &type, everyarch_op op) {
  Bytes result(sources[0].size());
  for (std::size_t index = 0; index < result.size() / type.bytes; ++index)
    set_bits(result, index, type, reduce_element(sources, index, type, op));
  return result;
}

Bytes random_elements(const Type &type, std::size_t count, unsigned seed) {
  constexpr std::array<std::uint32_t, 7> extremes{0,          0x00010000, 0x007f0000, 0x7f7fffff,
                                                  0x7f800000, 0x7f810000, 0x7fffffff};
  std::mt19937 random(seed);
  const auto next = [&random] { return static_cast<std::uint32_t>(random()); };
  Bytes elements(count * type.bytes);
  for (std::size_t index = 0; index < count; ++index) {
    std::uint32_t bits = next();
    // The kind goes by position, or with many sources nearly every result would be a NaN.
    if (index % 7 == 3) bits = (bits & 0x80000000) | extremes.at(next() % extremes.size());
    if (index % 7 == 5) bits &= 0x80ffffff;
    if (index % 7 % 2 == 0 && type.id != EVERYARCH_I32) bits = (bits & 0x83ffffff) | 0x3c000000;
    set_bits(elements, index, type, bits >> (32 - 8 * type.bytes));
  }
  return elements;
}

std::string difference(const Bytes &got, const Bytes &wanted, const Type &type) {
  const auto is_nan = [&](std::uint32_t bits) {
    return type.id != EVERYARCH_I32 && std::isnan(decode(bits, fraction_bits(type)));
  };
  for (std::size_t index = 0; index < wanted.size() / type.bytes; ++index) {
    const std::uint32_t one = bits_at(got, index, type);
    const std::uint32_t other = bits_at(wanted, index, type);
    if (one == other || (is_nan(one) && is_nan(other))) continue;
    std::ostringstream text;
    text << "element " << index << " is 0x" << std::hex << one << " instead of 0x" << other;
    return text.str();
  }
  return "";
}

}  // namespace reference
