// An image is one architecture's code in a fatbin, known by a name such as sm_90a or compute_120.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>

namespace audit {

struct Image {
  // As in a fatbin's entries. Others exist.
  static constexpr unsigned kPtx = 1;
  static constexpr unsigned kCubin = 2;
  static constexpr unsigned kLto = 8;

  unsigned kind;
  unsigned number;
  char suffix;  // 'a', 'f' or 0

  [[nodiscard]] bool is_cubin() const { return kind == kCubin; }
  [[nodiscard]] bool is_ptx() const { return kind == kPtx; }
  [[nodiscard]] bool is_loadable() const { return is_cubin() || is_ptx(); }
  [[nodiscard]] std::string name() const;

  // The order of everyarch-gencode --format=images.
  [[nodiscard]] auto key() const { return std::tuple(!is_cubin(), kind, number, suffix); }
  bool operator<(const Image &other) const { return key() < other.key(); }
  bool operator==(const Image &other) const { return key() == other.key(); }
};

using ImageSet = std::set<Image>;

// Of a cubin or PTX, in lower case.
std::optional<Image> image_named(const std::string &name);
std::string names_of(const ImageSet &images, const char *separator = " ");

}  // namespace audit
