// What the benchmark asks of the library and of its peers alike.
#pragma once

#include <array>
#include <cstddef>

#include "everyarch.h"

namespace bench {

inline constexpr std::size_t kMostSources = 8;

struct Buffers {
  std::byte *dst;
  std::array<const void *, kMostSources> srcs;
};

struct Sum {
  everyarch_type type;
  std::size_t n_srcs;  // 2, 4 or 8
  std::size_t count;
};

}  // namespace bench
