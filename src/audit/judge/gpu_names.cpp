#include "audit/judge/gpu_names.hpp"

#include <regex.h>

#include <map>

#include "audit/judge/catalogue.hpp"
#include "audit/words.hpp"

namespace audit {
namespace {

// A part of a name that does not change the capability, as an extended regular expression.
class Ornament {
 public:
  explicit Ornament(const std::string &expression) {
    if (regcomp(&compiled_, expression.c_str(), REG_EXTENDED) != 0) throw std::logic_error("bad pattern " + expression);
  }
  Ornament(const Ornament &) = delete;
  Ornament &operator=(const Ornament &) = delete;
  ~Ornament() { regfree(&compiled_); }

  bool remove_from(std::string &text) const {
    regmatch_t found;
    if (regexec(&compiled_, text.c_str(), 1, &found, 0) != 0) return false;
    text.erase(static_cast<std::size_t>(found.rm_so), static_cast<std::size_t>(found.rm_eo - found.rm_so));
    return true;
  }

 private:
  regex_t compiled_{};
};

// A name without its separators, except between digits: 50 90 is not an RTX 5090.
std::string key_of(const std::string &name) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string key;
  for (const std::string &part : split(normalised(name), " -_()"))
    key += (!key.empty() && is_digit(key.back()) && is_digit(part[0]) ? ":" : "") + part;
  return key;
}

// For each key, its GPUs with their products' full names. A generation's GPUs have none.
using ProductsByKey = std::map<std::string, std::map<unsigned, std::string>>;

ProductsByKey products_by_key() {
  const Ornament brand("^(Quadro|GTX|GT|RTX|Jetson|DGX) ");
  const Ornament generation(" (Pascal|Ada|Blackwell)$");
  ProductsByKey keys{{"future", {{kFuture, ""}}}};
  for (const auto &[gpu, known] : catalogue()) {
    if (known.renamed_to != 0) continue;
    for (const std::string &listed : split(known.products + "," + known.other_products, ",")) {
      const std::string product = listed.substr(listed.find_first_not_of(' '));
      std::string name = product;
      do {
        keys[key_of(name)].emplace(gpu, product);
        if (std::string shorter = name; generation.remove_from(shorter)) keys[key_of(shorter)].emplace(gpu, product);
      } while (brand.remove_from(name));
    }
    for (const std::string &name : known.generations)
      if (!known.is_tegra) keys[name][gpu].clear();
  }
  return keys;
}

}  // namespace

std::set<unsigned> gpus_named(const std::string &text) {
  static const ProductsByKey keys = products_by_key();
  static const Ornament before("^(" + name_ornaments("before") + ")+");
  static const Ornament after("(" + name_ornaments("after") + ")$");
  std::string key = key_of(text);
  before.remove_from(key);
  while (keys.count(key) == 0)
    if (!after.remove_from(key)) return {};

  std::set<unsigned> gpus;
  std::string choices;
  for (const auto &[gpu, product] : keys.at(key)) {
    gpus.insert(gpu);
    if (!product.empty()) choices += (choices.empty() ? "" : " or ") + product + " (" + capability_of(gpu) + ")";
  }
  if (gpus.size() > 1 && !choices.empty())
    throw BadUsage("'" + text + "' could be " + choices + ". Write one of those names, or its number.");
  return gpus;
}

}  // namespace audit
