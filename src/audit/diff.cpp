#include "audit/diff.hpp"

#include <algorithm>

#include "audit/catalogue.hpp"

namespace audit {
namespace {

using Files = std::vector<const File *>;

// By their place in the package, less the version numbers.
std::map<std::string, Files> files_by_name(const Input &input) {
  std::map<std::string, Files> named;
  for (const File &file : input.files) {
    const std::size_t member = file.path.rfind("!/");
    std::string name =
        file.path.substr(member != std::string::npos && member >= input.path.size() ? member + 1 : input.path.size());
    name.erase(
        std::remove_if(name.begin(), name.end(),
                       [](char letter) { return (letter >= '0' && letter <= '9') || letter == '.' || letter == '/'; }),
        name.end());
    if (file.status == Status::kOk) named[name].push_back(&file);
  }
  return named;
}

Files pooled(const std::map<std::string, Files> &named) {
  Files all;
  for (const auto &[name, files] : named) all.insert(all.end(), files.begin(), files.end());
  return all;
}

// Judged all together, one library's loss could hide behind another's gain, and a new one could look like a loss.
std::vector<GpuChange> changes_by_file(const Input &before, const Input &after) {
  auto old_files = files_by_name(before);
  auto new_files = files_by_name(after);
  const Files all_old = pooled(old_files);
  const Files all_new = pooled(new_files);
  std::vector<GpuChange> changes;
  const auto compare = [&](const Files &from, const Files &to, const std::string &path, bool only_gains) {
    for (GpuChange &change : changes_between(Coverage(from), Coverage(to))) {
      if (only_gains && change.before.verdict != Verdict::kNone) continue;
      if (all_old.size() > 1 || all_new.size() > 1) change.path = path;
      changes.push_back(std::move(change));
    }
  };
  for (auto old = old_files.begin(); old != old_files.end();) {
    const auto same = new_files.extract(old->first);
    if (same) compare(old->second, same.mapped(), same.mapped()[0]->path, false);
    old = same ? old_files.erase(old) : std::next(old);
  }
  // What is left was renamed, merged into the others, or is new.
  const Files gone = pooled(old_files);
  const Files come = pooled(new_files);
  if (!gone.empty())
    compare(gone, come.empty() ? all_new : come, gone[0]->path, false);
  else if (!come.empty())
    compare(all_old, come, come[0]->path, true);
  return changes;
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
  Diff result{changes_by_file(before, after), {}};
  for (const File &file : before.files)
    for (const auto &[key, tally] : file.images) result.image_bytes[key.second].first += tally.bytes;
  for (const File &file : after.files)
    for (const auto &[key, tally] : file.images) result.image_bytes[key.second].second += tally.bytes;
  return result;
}

}  // namespace audit
