// What the parsers of typed text share.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace audit {

struct BadUsage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char *kDigits = "0123456789";

// Empty words are dropped.
std::vector<std::string> split(const std::string &text, const char *separators);

// Removes the ending if the text has it, and says whether it did.
bool take_ending(std::string &text, std::string_view ending);

// 128 for text that starts with 12.8 and no further digit; otherwise 0.
unsigned version_at_start(std::string_view text);

// In lower case, and with the spaces, hyphens and quotes of pasted text as they would be typed.
std::string normalised(std::string text);

}  // namespace audit
