// Which image runs on which GPU. m4/everyarch/coverage.awk has the same rules, and test/kit/coverage.tsv holds both to
// them.
#pragma once

#include <optional>
#include <vector>

#include "audit/contents.hpp"

namespace audit {

bool runs_on(const Image &image, unsigned gpu);
// The one that the driver takes.
std::optional<Image> loaded_image(const ImageSet &images, unsigned gpu);

// From worst to best.
enum class Verdict { kNone, kUnsure, kPartial, kJit, kNative };
const char *name_of(Verdict verdict);
inline bool is_served(Verdict verdict) { return verdict >= Verdict::kJit; }

struct Judgement {
  unsigned gpu;
  Verdict verdict = Verdict::kNone;
  // Of fatbins.
  std::uint64_t native = 0;
  std::uint64_t jit = 0;
  std::uint64_t unsure = 0;
  std::uint64_t none = 0;
  ImageSet loaded = {};  // NOLINT(readability-redundant-member-init): for g++ -Wextra

  [[nodiscard]] std::uint64_t fatbins() const { return native + jit + unsure + none; }
};

// The fatbins that decide where one file runs, or several together.
class Coverage {
 public:
  explicit Coverage(const std::vector<const File *> &files);

  [[nodiscard]] const Fatbins &fatbins() const { return fatbins_; }
  [[nodiscard]] const ImageSet &images() const { return images_; }
  // Those of the catalogue and of the images that suit the host, and the future.
  [[nodiscard]] std::vector<unsigned> gpus() const;
  [[nodiscard]] bool suits_host(unsigned gpu) const;
  [[nodiscard]] Judgement judge(unsigned gpu) const;
  [[nodiscard]] std::vector<Judgement> judge_all() const;
  // As if only these images had been built.
  [[nodiscard]] Coverage with_only(const ImageSet &kept) const;

 private:
  [[nodiscard]] bool has_number(unsigned number) const;

  Fatbins fatbins_;
  ImageSet images_;
  bool may_be_tegra_ = false;
  bool lists_tegra_ = false;
};

// The stubs that nvcc adds when it links a program. They hold no code, so they are not judged.
std::uint64_t count_link_stubs(const File &file);

// The GPUs that get nothing although a lower and a higher one are served.
std::vector<unsigned> holes_in(const std::vector<Judgement> &judgements);

struct Driver {
  unsigned least = 0;  // 0 where the file does not tell
  bool newer_than_known = false;
};
Driver driver_needed(const File &file, const Judgement &judgement);

}  // namespace audit
