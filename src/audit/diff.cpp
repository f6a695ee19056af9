#include "audit/diff.hpp"

#include "audit/catalogue.hpp"

namespace audit {
namespace {

std::vector<const File *> files_in(const Input &input) {
  std::vector<const File *> files;
  for (const File &file : input.files) files.push_back(&file);
  return files;
}

}  // namespace

bool GpuChange::is_loss() const {
  if (before.verdict != Verdict::kPartial || after.verdict != Verdict::kPartial)
    return after.verdict < before.verdict && !is_served(after.verdict);
  // Either alone may only mean that kernels were added or taken out.
  return after.none > before.none && after.native + after.jit < before.native + before.jit;
}

const char *GpuChange::name() const {
  if (is_served(before.verdict) && is_served(after.verdict))
    return after.verdict == Verdict::kNative ? "faster" : "slower";
  return after.verdict > before.verdict ? "gained" : "lost";
}

std::vector<GpuChange> changes_between(const Coverage &before, const Coverage &after) {
  std::set<unsigned> gpus;
  for (const Coverage *coverage : {&before, &after})
    for (const unsigned gpu : coverage->gpus()) gpus.insert(chip(gpu).renamed_to != 0 ? chip(gpu).renamed_to : gpu);
  std::vector<GpuChange> changes;
  for (const unsigned gpu : gpus)
    if (GpuChange change{gpu, before.judge(gpu), after.judge(gpu)};
        change.before.verdict != change.after.verdict || change.is_loss())
      changes.push_back(std::move(change));
  return changes;
}

Diff diff(const Input &before, const Input &after) {
  Diff result{changes_between(Coverage(files_in(before)), Coverage(files_in(after))), {}};
  for (const File &file : before.files)
    for (const auto &[key, tally] : file.images) result.image_bytes[key.second].first += tally.bytes;
  for (const File &file : after.files)
    for (const auto &[key, tally] : file.images) result.image_bytes[key.second].second += tally.bytes;
  return result;
}

}  // namespace audit
