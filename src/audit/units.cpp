#include "audit/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

#include "audit/catalogue.hpp"

namespace audit {
namespace {

constexpr const char *kDigits = "0123456789";

// In lower case, and with the no-break spaces of pasted text as spaces.
std::string normalised(std::string text) {
  for (std::size_t at = 0; (at = text.find("\xc2\xa0", at)) != std::string::npos;) text.replace(at, 2, " ");
  for (char &letter : text)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return text;
}

std::vector<std::string> words_of(const std::string &text, const char *what) {
  std::vector<std::string> words = split(normalised(text), ",; \t\r\n\"'");
  if (words.empty()) throw BadUsage(std::string("the list of ") + what + " is empty.");
  return words;
}

std::string squeezed(const std::string &text) {
  std::string letters;
  for (const std::string &part : split(normalised(text), " -_\t\r\n")) letters += part;
  return letters;
}

// Products, their last words such as 4090 and orin, and generations without their Tegra chips.
std::map<std::string, std::set<unsigned>> named_gpus() {
  std::map<std::string, std::set<unsigned>> names{{"future", {kFuture}}};
  for (const auto &[gpu, known] : catalogue()) {
    if (known.renamed_to != 0) continue;
    for (const std::string &product : split(known.products, ",")) {
      names[squeezed(product)].insert(gpu);
      if (const std::string last = squeezed(split(product, " ").back()); last.size() > 2) names[last].insert(gpu);
    }
    for (const std::string &generation : known.generations)
      if (!known.is_tegra) names[generation].insert(gpu);
  }
  return names;
}

// Words of a product's full name, and of a SPEC's item, that do not change the capability.
bool is_ornament(const std::string &word) {
  static const auto known = split(
      "nvidia geforce tesla rtx gtx ti super hbm2 hbm2e hbm3 hbm3e sxm sxm2 sxm4 sxm5 pcie nvl real virtual ptx", " ");
  const std::size_t digits = word.find_first_not_of(kDigits);
  return std::count(known.begin(), known.end(), word) != 0 ||
         (digits > 0 && digits < word.size() && word.substr(digits) == "gb");
}

// A hyphen between bare numbers stays, and is refused: it may mean a range.
std::vector<std::string> gpu_words(const std::string &text) {
  std::vector<std::string> words;
  for (const std::string &word : words_of(text, "GPUs")) {
    std::vector<std::string> parts = split(word, "-+");
    if (std::none_of(parts.begin(), parts.end(), is_ornament)) parts = {word};
    words.insert(words.end(), parts.begin(), parts.end());
  }
  return words;
}

unsigned numbered_gpu(const std::string &word) {
  std::string number =
      word.rfind("sm", 0) == 0 ? squeezed(word.substr(2)) : word.substr(word.rfind("compute_", 0) == 0 ? 8 : 0);
  if (number.size() > 2 && (number.back() == 'a' || number.back() == 'f')) number.pop_back();
  const bool dotted = number.size() > 2 && number[number.size() - 2] == '.';
  if (dotted) number.erase(number.size() - 2, 1);
  if (number.empty() || number.size() > 3 || number.find_first_not_of(kDigits) != std::string::npos ||
      std::stoul(number) > 199)
    throw BadUsage("'" + word +
                   "' is no GPU that is known here. Write its compute capability, as in 8.6, 86 or sm_86.");
  const auto gpu = static_cast<unsigned>(std::stoul(number));
  if (gpu < 30 && !dotted)
    throw BadUsage("'" + word + "' is ambiguous. Write a whole compute capability, as in " + number + ".0.");
  if (gpu < 30) throw BadUsage("'" + word + "' is older than any GPU that is known here.");
  return gpu;
}

}  // namespace

Size parse_size(const std::string &text) {
  const std::vector<std::string> words = split(normalised(text), " \t\r\n");
  const bool one_number =
      words.size() == 1 || (words.size() == 2 && words[1].find_first_of(kDigits) == std::string::npos);
  const std::string typed = one_number ? words[0] + (words.size() == 2 ? words[1] : "") : "";
  const std::string number = typed.substr(0, typed.find_first_not_of("0123456789."));
  const std::string unit = typed.substr(number.size());
  if (typed.find(',') != std::string::npos)
    throw BadUsage("the comma in '" + text + "' is ambiguous. Write a decimal point, and no separator for thousands.");

  const std::size_t power = unit.empty() ? 0 : std::string("kmgt").find(unit[0]) + 1;
  const std::string rest = unit.substr(power == 0 ? 0 : 1);
  const bool is_known = power == 0 ? rest.empty() || rest == "b" || rest == "bytes"
                                   : rest.empty() || rest == "b" || rest == "i" || rest == "ib";
  const auto dots = std::count(number.begin(), number.end(), '.');
  if (!is_known || number.find_first_of(kDigits) == std::string::npos || dots > (power == 0 ? 0 : 1) ||
      number.size() > 20)
    throw BadUsage("'" + text + "' is no size. Write it as in 200MB, 200MiB or \"1.5 GiB\".");

  // As in GNU coreutils, a bare letter counts in 1024s.
  const bool is_decimal = rest == "b";
  const long double bytes =
      std::round(std::stold(number) * std::pow(is_decimal ? 1000.0L : 1024.0L, static_cast<long double>(power)));
  if (bytes > 1e18L) throw BadUsage("'" + text + "' is too large.");
  const std::string exact = count_text(static_cast<std::uint64_t>(bytes)) + " bytes";
  const std::string name =
      power == 0 ? "" : std::string(1, (is_decimal ? "kMGT" : "KMGT")[power - 1]) + (is_decimal ? "B" : "iB");
  return {static_cast<std::uint64_t>(bytes), power == 0 ? exact : number + " " + name + " (" + exact + ")"};
}

std::set<unsigned> parse_gpus(const std::string &text) {
  static const auto names = named_gpus();
  constexpr std::size_t most_words_in_a_name = 3;
  const std::vector<std::string> words = gpu_words(text);
  std::set<unsigned> gpus;
  for (std::size_t first = 0, taken = 0; first < words.size(); first += taken) {
    const std::set<unsigned> *named = nullptr;
    std::string name;
    taken = 1;
    for (std::size_t count = 1; count <= most_words_in_a_name && first + count <= words.size(); ++count)
      if (const auto found = names.find(name += squeezed(words[first + count - 1])); found != names.end()) {
        named = &found->second;
        taken = count;
      }
    if (named != nullptr)
      gpus.insert(named->begin(), named->end());
    else if (!is_ornament(words[first]))
      gpus.insert(numbered_gpu(words[first]));
  }
  if (gpus.empty()) throw BadUsage("'" + text + "' names no GPU.");
  return gpus;
}

ImageSet parse_images(const std::string &text) {
  const std::vector<std::string> words = words_of(text, "images (write none for no device code)");
  ImageSet images;
  if (words == std::vector<std::string>{"none"}) return images;
  for (const std::string &word : words) {
    const std::optional<Image> image = image_named(word);
    if (!image)
      throw BadUsage("'" + word +
                     "' is no image name, such as sm_90a or compute_120. everyarch-gencode --format=images turns a "
                     "SPEC into those.");
    images.insert(*image);
  }
  return images;
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1000) return std::to_string(bytes) + " B";
  auto value = static_cast<double>(bytes) / 1000;
  const char *prefix = "kMGTPE";
  for (; value >= 999.95; ++prefix) value /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %cB", value, *prefix);
  return text.data();
}

std::string count_text(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
  return text;
}

}  // namespace audit
