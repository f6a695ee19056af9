// Sizes, GPUs and images as people type them, and sizes as people read them.
#pragma once

#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>

#include "audit/image.hpp"

namespace audit {

struct BadUsage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Size {
  std::uint64_t bytes;
  std::string text;  // says which unit was meant, as in "200 MiB (209,715,200 bytes)"
};

// Each throws BadUsage.
Size parse_size(const std::string &text);
std::set<unsigned> parse_gpus(const std::string &text);
ImageSet parse_images(const std::string &text);

// In powers of 1000, as in "12.3 MB".
std::string size_text(std::uint64_t bytes);
// With separators, as in "12,345".
std::string count_text(std::uint64_t count);

}  // namespace audit
