// The loops for types that a processor has no instructions for.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "bench/plain_loops.hpp"

namespace bench {
namespace {

constexpr unsigned kSign = 0x80;

// For each pair of bytes. Like the benchmark's data, it has no NaN or infinity: their codes count as numbers.
std::vector<std::uint8_t> all_sums(int mantissa_bits, int bias) {
  std::vector<float> sizes;
  for (int code = 0; code < static_cast<int>(kSign); ++code) {
    const int exponent = code >> mantissa_bits;
    const int mantissa = code - ((std::max(exponent, 1) - 1) << mantissa_bits);
    sizes.push_back(std::ldexp(static_cast<float>(mantissa), std::max(exponent, 1) - bias - mantissa_bits));
  }
  const auto value_of = [&](unsigned code) { return code >= kSign ? -sizes[code - kSign] : sizes[code]; };
  std::vector<std::uint8_t> sums;
  for (unsigned pair = 0; pair < 0x10000; ++pair) {
    const float sum = value_of(pair >> 8) + value_of(pair & 0xff);
    const float size = std::abs(sum);
    auto code = static_cast<unsigned>(std::lower_bound(sizes.begin() + 1, sizes.end() - 1, size) - sizes.begin());
    const float middle = (sizes[code - 1] + sizes[code]) / 2;
    if (size < middle || (size == middle && code % 2 != 0)) --code;
    sums.push_back(static_cast<std::uint8_t>(std::signbit(sum) ? code + kSign : code));
  }
  return sums;
}

}  // namespace

void look_up_fp8_sums(const Buffers &at, std::size_t count, everyarch_type type) {
  static const std::vector<std::uint8_t> e4m3 = all_sums(3, 7);
  static const std::vector<std::uint8_t> e5m2 = all_sums(2, 15);
  const std::uint8_t *const sums = (type == EVERYARCH_F8E4M3 ? e4m3 : e5m2).data();
  auto *const dst = reinterpret_cast<std::uint8_t *>(at.dst);
  const auto *const a = static_cast<const std::uint8_t *>(at.srcs[0]);
  const auto *const b = static_cast<const std::uint8_t *>(at.srcs[1]);
  for (std::size_t i = 0; i < count; ++i) dst[i] = sums[a[i] << 8 | b[i]];
}

void loop_to_averages(const Buffers &at, std::size_t n_srcs, std::size_t count) {
  auto *const dst = reinterpret_cast<std::int64_t *>(at.dst);
  for (std::size_t i = 0; i < count; ++i) {
    __int128 sum = static_cast<const std::int64_t *>(at.srcs[0])[i];
    for (std::size_t s = 1; s < n_srcs; ++s) sum += static_cast<const std::int64_t *>(at.srcs[s])[i];
    dst[i] = static_cast<std::int64_t>(n_srcs == 2 ? sum / 2 : sum / static_cast<std::int64_t>(n_srcs));
  }
}

}  // namespace bench
