#include "audit/image.hpp"

#include <algorithm>

namespace audit {

std::string Image::name() const {
  const std::string prefix = is_cubin()     ? "sm_"
                             : is_ptx()     ? "compute_"
                             : kind == kLto ? "lto_"
                                            : "kind" + std::to_string(kind) + "_";
  return prefix + std::to_string(number) + (suffix != 0 ? std::string(1, suffix) : "");
}

std::optional<Image> image_named(const std::string &name) {
  const std::size_t digits = std::min(name.find_first_of("123456789"), name.size());
  const std::size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
  if (end - digits < 2 || end - digits > 3) return std::nullopt;
  const Image image{name[0] == 's' ? Image::kCubin : Image::kPtx,
                    static_cast<unsigned>(std::stoul(name.substr(digits))),
                    name.back() == 'a' || name.back() == 'f' ? name.back() : '\0'};
  return image.name() == name ? std::optional(image) : std::nullopt;
}

std::string names_of(const ImageSet &images, const char *separator) {
  std::string names;
  for (const Image &image : images) names += (names.empty() ? "" : separator) + image.name();
  return names;
}

}  // namespace audit
