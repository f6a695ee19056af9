#include "audit/words.hpp"

#include <algorithm>

namespace audit {

std::vector<std::string> split(const std::string &text, const char *separators) {
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;
       at += words.back().size())
    words.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  return words;
}

bool take_ending(std::string &text, std::string_view ending) {
  if (text.size() < ending.size() || text.compare(text.size() - ending.size(), ending.size(), ending) != 0)
    return false;
  text.resize(text.size() - ending.size());
  return true;
}

unsigned version_at_start(std::string_view text) {
  const std::size_t dot = text.substr(0, 3).find_first_not_of(kDigits);
  if (dot == 0 || dot == std::string_view::npos || text[dot] != '.') return 0;
  const std::string_view minor = text.substr(dot + 1, 2);
  if (std::min(minor.find_first_not_of(kDigits), minor.size()) != 1) return 0;
  return static_cast<unsigned>(std::stoul(std::string(text.substr(0, dot)) + minor[0]));
}

std::string normalised(std::string text) {
  const auto replace = [&text](std::initializer_list<std::string> pasted, const char *typed) {
    for (const std::string &letter : pasted)
      for (std::size_t at = 0; (at = text.find(letter, at)) != std::string::npos;)
        text.replace(at, letter.size(), typed);
  };
  replace({"\u00a0", "\ufeff"}, " ");
  replace({"\u2010", "\u2011"}, "-");
  replace({"\u2018", "\u2019", "\u201c", "\u201d"}, "\"");
  for (char &letter : text)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return text;
}

}  // namespace audit
