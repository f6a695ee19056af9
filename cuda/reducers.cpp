#include "reducers.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "float_sums.hpp"

namespace everyarch::cuda {
namespace {

using Job = ReduceArguments::Job;
constexpr std::size_t kPointersForJob = ReduceArguments::kPointersForJob;
// The kernels fetch the pointers of a whole group, even where its last sources do not exist.
constexpr std::size_t kSparePointers = kDeepSourcesInFlight - 1;

// The items from the first on whose jobs and pointers take no more room than so many pointers.
struct Portion {
  std::size_t n_items = 0;
  std::size_t n_jobs = 0;
  std::size_t pointers = kSparePointers;

  Portion(const everyarch_reduce_item *items, std::size_t most_items, std::size_t capacity) {
    for (; n_items < most_items; ++n_items) {
      if (items[n_items].count == 0) continue;
      const std::size_t more = kPointersForJob + 1 + items[n_items].n_srcs;
      if (pointers + more > capacity) break;
      pointers += more;
      ++n_jobs;
    }
  }

  JobList listed_at(Job *jobs, const everyarch_reduce_item *items, const Method &method) const {
    JobList list(jobs, n_jobs);
    for (std::size_t i = 0; i < n_items; ++i)
      if (items[i].count != 0) list.add(job_of(items[i], method), method);
    return list;
  }
};

}  // namespace

Reducers::Reducers(const Launcher &launcher, GraphMemory &graph_memory)
    : launcher_(launcher),
      graph_memory_(graph_memory),
      general_(load_each_once(reduce_kernel, launcher.context())),
      deep_(load_each_once(deep_reduce_kernel, launcher.context())),
      uncommon_(load_kernel(uncommon_kernel(), launcher.context())),
      singles_(launcher),
      columns_(launcher),
      mixed_(launcher) {
  for (std::size_t size = 0; size < simple_.size(); ++size)
    simple_[size] = load_each_once([size](std::size_t i) { return simple_reduce_kernel(i, size); }, launcher.context());
}

const Kernel &Reducers::usual_kernel(const ReduceJob &job, const Method &method) const {
  if (job.n_dsts == 1 && simple_.front()[method.reduction].function != nullptr)
    for (std::size_t size = 0; size < simple_.size(); ++size)
      if (job.srcs.count <= kSimpleSources[size]) return simple_[size][method.reduction];
  return general_[method.reduction];
}

void Reducers::launch(const Kernel &kernel, Grid grid, const Method &method, const void *end) {
  arguments_.averages = averages(method.reduction);
  arguments_.rescues = method.rescues;
  arguments_.flip = method.flip;
  arguments_.scale = method.scale;
  launcher_.launch(kernel, grid, &arguments_, end);
}

// Teams are no larger than most jobs can use. They take several turns where each would otherwise take many shares.
void Reducers::share_out_deep(JobList &list) {
  const unsigned team_shift = team_shift_for(list.items() / list.n_jobs(), kDeepVectors);
  const std::size_t threads = kMostBlockThreads * launcher_.working_multiprocessors();
  const std::size_t most_turns = launcher_.holds_back(list.threads()) ? kMostDeepTurnsUnderLimit : kMostDeepTurns;
  unsigned turns = 1;
  while (turns < most_turns && list.items() / kDeepVectors / turns >= 2 * threads * kFewestSharesWithTurns) turns *= 2;
  arguments_.team_shift = static_cast<std::uint8_t>(team_shift);
  arguments_.turns = static_cast<std::uint8_t>(turns);
  arguments_.shares = list.share_out(kDeepVectors * turns << team_shift);
  arguments_.realigns = list.realigns();
}

void Reducers::launch_deep(const Method &method, const void *end) {
  const Kernel &kernel = has_deep(method) ? deep_[method.reduction] : uncommon_;
  launch(kernel, launcher_.grid_for(kernel, arguments_.shares << arguments_.team_shift), method, end);
}

void Reducers::launch_listed_deep(JobList &list, const Method &method) {
  arguments_.n_jobs = static_cast<std::uint16_t>(list.n_jobs());
  share_out_deep(list);
  launch_deep(method, list.end());
}

void Reducers::launch_listed(JobList &list, const Kernel &usual, const Method &method) {
  // Work that the allowed blocks do in one turn is soonest done by the kernel with the least to set up.
  if (has_deep(method) && list.is_plain() && divide_up(list.threads(), usual.most_threads) > launcher_.max_blocks())
    return launch_listed_deep(list, method);
  unsigned block_threads = launcher_.grid_for(usual, list.threads()).block_threads;
  // A block has one job, so it is no larger than most of them.
  if (list.n_jobs() > 1)
    block_threads = static_cast<unsigned>(
        std::min<std::size_t>(block_threads, round_up(list.threads() / list.n_jobs(), kFewestBlockThreads)));
  arguments_.n_jobs = static_cast<std::uint16_t>(list.n_jobs());
  arguments_.shares = list.share_out(block_threads);
  arguments_.realigns = list.realigns();
  launch(usual, {arguments_.shares, block_threads}, method, list.end());
}

void Reducers::elementwise(ReduceJob job, const Method &method) {
  if (singles_.reduce(job, method) || columns_.reduce(job, method)) return;
  // The simple kernels take only lists.
  std::array<const void *, kSimpleSources.back()> few{};
  if (job.srcs.list == nullptr && job.srcs.count <= few.size()) {
    for (std::size_t i = 0; i < job.srcs.count; ++i) few[i] = job.srcs[i];
    job.srcs = {few.data(), nullptr, 0, job.srcs.count};
  }
  arguments_.pointer_step = PointerStep::of(job.srcs);
  arguments_.src_stride = job.srcs.stride;
  arguments_.n_dsts = static_cast<unsigned>(job.n_dsts);
  const bool dsts_differ = destinations_differ(job);
  JobList list(arguments_.jobs, 1);
  if (dsts_differ && !has_deep(method))
    list.add(job, span_of_elements(job.bytes / method.stored_bytes));
  else
    list.add(job, method);
  if (dsts_differ && has_deep(method)) return launch_listed_deep(list, method);
  launch_listed(list, usual_kernel(job, method), method);
}

void Reducers::mixed(const MixedJob &job) const {
  if (!columns_.reduce(job)) mixed_.reduce(job);
}

bool Reducers::gains_from_resident_list(const everyarch_reduce_item *items, std::size_t n_items,
                                        const Method &method) const {
  if (Portion(items, n_items, ReduceArguments::kPointerCapacity).n_items == n_items) return false;
  const double elements = std::accumulate(
      items, items + n_items, 0.0, [](double sum, const auto &item) { return sum + static_cast<double>(item.count); });
  const auto mean_bytes = static_cast<std::size_t>(elements / static_cast<double>(n_items)) * method.element_bytes;
  return has_deep(method) ||
         mean_bytes <= launcher_.working_multiprocessors() * kMostUncommonItemBytesPerMultiprocessor;
}

void Reducers::batch(const everyarch_reduce_item *items, std::size_t n_items, const Method &method) {
  arguments_.pointer_step = {PointerStep::kWhole};
  arguments_.src_stride = 0;
  arguments_.n_dsts = 1;
  std::optional<CUgraph> graph = launcher_.capture();
  if (graph && !gains_from_resident_list(items, n_items, method)) graph.reset();
  while (n_items > 0) {
    const std::size_t taken =
        graph ? batch_in_graph(*graph, items, n_items, method) : batch_in_arguments(items, n_items, method);
    items += taken;
    n_items -= taken;
  }
}

std::size_t Reducers::batch_in_arguments(const everyarch_reduce_item *items, std::size_t n_items,
                                         const Method &method) {
  const Portion portion(items, n_items, ReduceArguments::kPointerCapacity);
  JobList list = portion.listed_at(arguments_.jobs, items, method);
  if (list.n_jobs() > 0) launch_listed(list, general_[method.reduction], method);
  return portion.n_items;
}

// Takes all, unless the list has more pointers than the kernel can count.
std::size_t Reducers::batch_in_graph(CUgraph graph, const everyarch_reduce_item *items, std::size_t n_items,
                                     const Method &method) {
  const Portion portion(items, n_items, INT32_MAX);
  std::vector<Job> content(divide_up(portion.pointers, kPointersForJob));
  JobList list = portion.listed_at(content.data(), items, method);
  if (list.n_jobs() == 0) return portion.n_items;
  share_out_deep(list);

  unsigned shift = 0;
  while (arguments_.shares >> shift > portion.n_jobs * kDirectoryEntriesForJob) ++shift;
  std::vector<unsigned> directory((arguments_.shares >> shift) + 2);
  for (std::size_t entry = 0, job = 0; entry < directory.size(); directory[entry++] = static_cast<unsigned>(job))
    while (job + 1 < portion.n_jobs && content[job + 1].first_share <= entry << shift) ++job;
  const std::size_t list_size = content.size();
  content.resize(list_size + divide_up(directory.size() * sizeof(unsigned), sizeof(Job)));
  std::memcpy(&content[list_size], directory.data(), directory.size() * sizeof(unsigned));

  const auto *jobs =
      reinterpret_cast<const Job *>(graph_memory_.upload_for(graph, content.data(), content.size() * sizeof(Job)));
  arguments_.n_jobs = 0;
  arguments_.resident = {jobs, reinterpret_cast<const unsigned *>(jobs + list_size), shift,
                         uncommon_code(method.reduction), static_cast<unsigned>(method.stored_bytes)};
  launch_deep(method, &arguments_.resident + 1);
  return portion.n_items;
}

}  // namespace everyarch::cuda
