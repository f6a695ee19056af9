// What a reduction must give, computed from the contract with no code of the library's.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "everyarch.h"

namespace reference {

using Bytes = std::vector<std::byte>;

struct Type {
  everyarch_type id;
  const char *name;
  std::size_t bytes;
};

struct Operator {
  everyarch_op id;
  const char *name;
};

inline constexpr Type kI32{EVERYARCH_I32, "i32", 4};
inline constexpr Type kBf16{EVERYARCH_BF16, "bf16", 2};
inline constexpr Type kF32{EVERYARCH_F32, "f32", 4};

Bytes reduce(const std::vector<Bytes> &sources, const Type &type, everyarch_op op);

// Mostly values close enough to round when added, among extremes, zeros, subnormals and NaNs.
Bytes random_elements(const Type &type, std::size_t count, unsigned seed);

// Describes the first difference, or is empty. Any NaN equals any other.
std::string difference(const Bytes &got, const Bytes &wanted, const Type &type);

}  // namespace reference
