#include "columns.hpp"

#include <algorithm>
#include <cstring>

#include "kernels.hpp"

namespace everyarch::cuda {

Columns::Columns(const Launcher &launcher)
    : launcher_(launcher), kernel_(load_kernel_with_shared_memory(columns_kernel(), launcher.context())) {}

bool Columns::reduce(const ReduceJob &job, const Method &method) const {
  const std::size_t n_srcs = job.srcs.count;
  const std::size_t multiprocessors = std::min(launcher_.multiprocessors(), launcher_.max_blocks());
  if (n_srcs < kFewestColumnSources || job.bytes > multiprocessors * kMostColumnBytesPerMultiprocessor) return false;
  auto unit_shift = static_cast<unsigned>(__builtin_ctzll(job.srcs.differing_bits(0) | kVectorBytes));
  if (unit_shift == 3) unit_shift = 2;

  // Each unit and each element of a slab needs a thread.
  const std::size_t widest_slab = kBlockThreads * std::min(std::size_t{1} << unit_shift, method.stored_bytes);
  const auto leaves_enough = [&](std::size_t slab_bytes) {
    const std::size_t percent =
        slab_bytes <= kSlabBytes ? kSlabsPercentOfMultiprocessors : kWideSlabsPercentOfMultiprocessors;
    return slab_bytes <= widest_slab && 100 * divide_up(job.bytes, slab_bytes) >= multiprocessors * percent;
  };
  unsigned slab_shift = kNarrowestSlabShift;
  while (leaves_enough(std::size_t{2} << slab_shift)) ++slab_shift;
  const std::size_t slab_bytes = std::size_t{1} << slab_shift;

  const std::size_t most_round_bytes = std::min(kColumnRoundBytes, kernel_.most_shared_bytes / kColumnRounds);
  const std::size_t rounds = divide_up(n_srcs, most_round_bytes / slab_bytes);
  const std::size_t round_sources =
      std::min(round_up(divide_up(n_srcs, rounds), kColumnFloatSumsUnrolled), most_round_bytes / slab_bytes);
  const std::size_t shared_bytes = std::min(n_srcs, kColumnRounds * round_sources) * slab_bytes;
  // Where few threads combine for a long time, the others load for them.
  const std::size_t busy = round_up(std::max(slab_bytes / method.stored_bytes, slab_bytes >> unit_shift), kWarp);
  const std::size_t first_loader = rounds >= kColumnRounds && busy <= kBlockThreads / 2 ? busy : 0;

  const bool listed = job.srcs.list != nullptr;
  ColumnArguments arguments;  // NOLINT(*-member-init): only what is sent is filled
  arguments.flip = method.flip;
  arguments.scale = method.scale;
  arguments.src_stride = listed ? 0 : job.srcs.stride;
  arguments.bytes = job.bytes;
  arguments.code = column_code(method.reduction);
  arguments.stored_bytes = static_cast<unsigned>(method.stored_bytes);
  arguments.slab_shift = slab_shift;
  arguments.unit_shift = unit_shift;
  arguments.round_sources = static_cast<unsigned>(round_sources);
  arguments.first_loader = static_cast<unsigned>(first_loader);
  arguments.n_dsts = static_cast<unsigned>(job.n_dsts);
  arguments.n_srcs = static_cast<unsigned>(n_srcs);
  arguments.listed = listed;
  arguments.rescues = method.rescues;
  std::memcpy(arguments.dsts, job.dsts, job.n_dsts * sizeof(void *));
  const std::size_t n_pointers = listed ? n_srcs : 1;
  for (std::size_t i = 0; i < n_pointers; ++i) arguments.srcs[i] = job.srcs[i];
  launcher_.launch(kernel_, {divide_up(job.bytes, slab_bytes), kBlockThreads, static_cast<unsigned>(shared_bytes)},
                   &arguments, arguments.srcs + n_pointers);
  return true;
}

}  // namespace everyarch::cuda
