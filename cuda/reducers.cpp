#include "reducers.hpp"

#include "load.hpp"

namespace everyarch::cuda {
namespace {

Span span_of(const ReduceJob &job, const Method &method) {
  const auto misaligned = [&job](const void *buffer) { return is_misaligned_against(buffer, job.dsts[0]); };
  if (std::any_of(job.dsts + 1, job.dsts + job.n_dsts, misaligned))
    return span_of_elements(job.bytes / method.stored_bytes);
  const Sources &srcs = job.srcs;
  const bool realigns = srcs.list != nullptr
                            ? std::any_of(srcs.list, srcs.list + srcs.count, misaligned)
                            : misaligned(srcs.first) || srcs.stride % std::ptrdiff_t{kVectorBytes} != 0;
  return make_span(address(job.dsts[0]), job.bytes, method.stored_bytes, realigns);
}

}  // namespace

Reducers::Reducers(const Launcher &launcher) : launcher_(launcher), workspace_(launcher.context()) {
  for (std::size_t i = 0; i < kReductionCount; ++i) {
    if (reduce_kernel(i) == nullptr) continue;
    elementwise_[i] = load_kernel(reduce_kernel(i), launcher.context());
    scalar_[i] = load_kernel(scalar_kernel(i), launcher.context());
  }
}

void Reducers::pack(Packed &packed, const ReduceJob &job, const Method &method) {
  const Span span = span_of(job, method);
  const bool listed = job.srcs.list != nullptr;
  arguments_.pointer_step = listed ? 1 : 0;
  arguments_.src_stride = job.srcs.stride;
  arguments_.jobs[packed.jobs++] = {span, static_cast<std::uint16_t>(packed.pointers),
                                    static_cast<std::uint16_t>(job.n_dsts), static_cast<unsigned>(job.srcs.count)};
  for (std::size_t i = 0; i < job.n_dsts; ++i)
    arguments_.pointers[packed.pointers++] = static_cast<std::byte *>(job.dsts[i]) + span.head_bytes;
  for (std::size_t i = 0; i < (listed ? job.srcs.count : 1); ++i)
    arguments_.pointers[packed.pointers++] = const_cast<std::byte *>(job.srcs[i]) + span.head_bytes;
  packed.most_items = std::max(packed.most_items, span.items);
}

void Reducers::launch(const Packed &packed, const Method &method) {
  if (packed.jobs == 0) return;
  arguments_.flip = method.flip;
  arguments_.scale = method.scale;
  const std::size_t blocks = blocks_for(packed.most_items);
  launcher_.launch(elementwise_[method.reduction], &arguments_,
                   packed.jobs == 1 ? blocks : std::min<std::size_t>(blocks, kMostBlocksForBatchedJob), packed.jobs);
}

void Reducers::elementwise(const ReduceJob &job, const Method &method) {
  Packed packed;
  pack(packed, job, method);
  launch(packed, method);
}

void Reducers::batch(const everyarch_reduce_item *items, std::size_t n_items, const Method &method) {
  const std::size_t most_jobs = std::min<std::size_t>(ReduceArguments::kJobCapacity, launcher_.max_blocks());
  Packed packed;
  for (std::size_t i = 0; i < n_items; ++i) {
    if (items[i].count == 0) continue;
    // The kernel fetches the pointers of a whole group, even where its last sources do not exist.
    const std::size_t needed = 1 + items[i].n_srcs + kSourcesInFlight - 1;
    if (packed.jobs == most_jobs || packed.pointers + needed > ReduceArguments::kPointerCapacity) {
      launch(packed, method);
      packed = {};
    }
    pack(packed, job_of(items[i], method), method);
  }
  launch(packed, method);
}

void Reducers::scalar(const ScalarJob &job) {
  const std::size_t element_bytes = job.method.element_bytes;
  const Span span = make_span(address(job.src), job.count * element_bytes, element_bytes, false);
  ScalarArguments arguments{job, span, workspace_.finished_blocks(), workspace_.totals()};
  const std::size_t blocks = std::clamp<std::size_t>(blocks_for(span.items / kScalarVectorsInFlight), 1,
                                                     std::min(workspace_.most_blocks(), launcher_.max_blocks()));
  const CurrentContext current(launcher_.context().handle());
  // A single block needs no workspace.
  if (blocks > 1) workspace_.begin_turn(launcher_.stream());
  launcher_.launch(scalar_[job.method.reduction], &arguments, blocks);
  if (blocks > 1) workspace_.end_turn(launcher_.stream());
}

}  // namespace everyarch::cuda
