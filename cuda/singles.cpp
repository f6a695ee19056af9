#include "singles.hpp"

#include <cstring>

#include "float_sums.hpp"
#include "job_list.hpp"
#include "kernels.hpp"

namespace everyarch::cuda {

Singles::Singles(const Launcher &launcher) : launcher_(launcher) {
  for (const SinglesKind kind : {kManySources, kShortArrays, kLongArrays})
    kernels_[kind] = load_each_once([kind](std::size_t i) { return singles_kernel(i, kind); }, launcher.context());
}

std::optional<SinglesKind> Singles::kind_for(const ReduceJob &job, std::size_t count) const {
  const std::size_t n_srcs = job.srcs.count;
  const std::size_t threads = launcher_.working_threads();
  const bool realigns = job.srcs.differing_bits(address(job.dsts[0])) % kVectorBytes != 0;
  const bool realigns_several = realigns && n_srcs >= kFewestMisalignedSingleSources;
  // Under a limit, the vectors of misaligned sources have too few loads in flight to beat whole words.
  const bool wants_words = realigns_several && job.bytes == count * kWordBytes && launcher_.holds_back(count);

  if (n_srcs <= kSinglesLoads[kShortArrays].sources) {
    if (count > threads) return wants_words || destinations_differ(job) ? std::optional(kLongArrays) : std::nullopt;
    return job.n_dsts > 1 || realigns_several ? std::optional(kShortArrays) : std::nullopt;
  }
  const std::size_t fewest_bytes =
      launcher_.working_multiprocessors() *
      (realigns ? kFewestMisalignedSinglesBytesPerMultiprocessor : kFewestSinglesBytesPerMultiprocessor);
  const std::size_t most_short = job.srcs.list != nullptr ? kMostShortListedSingleSources : kMostShortSingleSources;
  if (n_srcs > most_short && job.bytes < fewest_bytes) return std::nullopt;
  if (count > threads * kMostSinglesForThread) return wants_words ? std::optional(kLongArrays) : std::nullopt;
  // Where the GPU is full, a load that is half empty wastes its instructions.
  return 2 * n_srcs <= kSinglesLoads[kManySources].sources && 2 * count > threads ? kShortArrays : kManySources;
}

bool Singles::reduce(const ReduceJob &job, const Method &method) const {
  if (kernels_.front()[method.reduction].function == nullptr) return false;
  const std::size_t count = job.bytes / method.stored_bytes;
  const std::optional<SinglesKind> kind = kind_for(job, count);
  if (!kind || count > kMostSingleElements) return false;
  const Kernel &kernel = kernels_[*kind][method.reduction];
  SinglesArguments arguments;  // NOLINT(*-member-init): only what is sent is filled
  arguments.scale = method.scale;
  arguments.count = static_cast<unsigned>(count);
  arguments.n_dsts = static_cast<unsigned>(job.n_dsts);
  arguments.n_srcs = static_cast<unsigned>(job.srcs.count);
  arguments.averages = averages(method.reduction);
  arguments.rescues = method.rescues;
  std::memcpy(arguments.dsts, job.dsts, job.n_dsts * sizeof(void *));
  const void *const end = arguments.srcs.fill(job.srcs);
  const std::size_t threads = warps_for(count, kSinglesLoads[*kind].elements) * kWarp;
  launcher_.launch(kernel, launcher_.grid_for(kernel, threads), &arguments, end);
  return true;
}

}  // namespace everyarch::cuda
