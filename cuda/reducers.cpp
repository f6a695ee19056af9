#include "reducers.hpp"

#include <algorithm>

#include "core/totals.hpp"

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

// Many pairs of type and operator share a kernel.
template <class KernelOf>
std::array<Kernel, kReductionCount> load_each_once(KernelOf kernel_of, const Context &context) {
  std::array<Kernel, kReductionCount> kernels{};
  for (std::size_t i = 0; i < kReductionCount; ++i) {
    if (kernel_of(i) == nullptr) continue;
    std::size_t first = 0;
    while (kernel_of(first) != kernel_of(i)) ++first;
    kernels[i] = first < i ? kernels[first] : load_kernel(kernel_of(i), context);
  }
  return kernels;
}

constexpr auto kTotalBytes =
    reduction_table<Shape::kScalar>([](auto r) { return sizeof(typename Totals<decltype(r)>::Total); });
constexpr std::size_t kMostTotalBytes = *std::max_element(kTotalBytes.begin(), kTotalBytes.end());

std::size_t workspace_bytes(std::size_t blocks, std::size_t total_bytes) {
  return kScalarTotalsOffset + blocks * total_bytes;
}

}  // namespace

Reducers::Reducers(const Launcher &launcher, GraphMemory &graph_memory)
    : launcher_(launcher),
      graph_memory_(graph_memory),
      elementwise_(load_each_once(reduce_kernel, launcher.context())),
      simple_{load_each_once([](std::size_t i) { return simple_reduce_kernel(i, 2); }, launcher.context()),
              load_each_once([](std::size_t i) { return simple_reduce_kernel(i, 4); }, launcher.context()),
              load_each_once([](std::size_t i) { return simple_reduce_kernel(i, 8); }, launcher.context())},
      scalar_(load_each_once(scalar_kernel, launcher.context())),
      workspace_(launcher, workspace_bytes(launcher.resident_blocks(), kMostTotalBytes)) {}

void Reducers::start_launch(std::size_t n_jobs) {
  arguments_.n_jobs = 0;
  arguments_.blocks = 0;
  next_pointer_ = n_jobs * ReduceArguments::kPointersForJob;
}

void Reducers::pack(const ReduceJob &job, const Method &method) {
  const Span span = span_of(job, method);
  const bool listed = job.srcs.list != nullptr;
  arguments_.pointer_step = listed ? 1 : 0;
  arguments_.src_stride = job.srcs.stride;
  arguments_.jobs[arguments_.n_jobs++] = {span, arguments_.blocks, static_cast<std::uint16_t>(next_pointer_),
                                          static_cast<std::uint16_t>(job.n_dsts),
                                          static_cast<unsigned>(job.srcs.count)};
  for (std::size_t i = 0; i < job.n_dsts; ++i)
    arguments_.pointers[next_pointer_++] = static_cast<std::byte *>(job.dsts[i]) + span.head_bytes;
  for (std::size_t i = 0; i < (listed ? job.srcs.count : 1); ++i)
    arguments_.pointers[next_pointer_++] = const_cast<std::byte *>(job.srcs[i]) + span.head_bytes;
  arguments_.blocks += blocks_for(span.items);
}

void Reducers::launch(const Kernel &kernel, const Method &method) {
  arguments_.rescues = method.rescues;
  arguments_.flip = method.flip;
  arguments_.scale = method.scale;
  launcher_.launch(kernel, arguments_.blocks, &arguments_, arguments_.pointers + next_pointer_);
}

void Reducers::elementwise(const ReduceJob &job, const Method &method) {
  start_launch(1);
  pack(job, method);
  const std::size_t n_srcs = job.srcs.count;
  const Kernel &simple = simple_[n_srcs <= 2 ? 0 : n_srcs <= 4 ? 1 : 2][method.reduction];
  const bool is_simple = simple.function != nullptr && job.n_dsts == 1 && job.srcs.list != nullptr && n_srcs <= 8;
  launch(is_simple ? simple : elementwise_[method.reduction], method);
}

void Reducers::batch(const everyarch_reduce_item *items, std::size_t n_items, const Method &method) {
  for (std::size_t first = 0, end = 0; first < n_items; first = end) {
    std::size_t n_jobs = 0;
    // The kernel fetches the pointers of a whole group, even where its last sources do not exist.
    for (std::size_t pointers = kSourcesInFlight - 1; end < n_items; ++end) {
      if (items[end].count == 0) continue;
      pointers += ReduceArguments::kPointersForJob + 1 + items[end].n_srcs;
      if (pointers > ReduceArguments::kPointerCapacity) break;
      ++n_jobs;
    }
    if (n_jobs == 0) return;
    start_launch(n_jobs);
    for (std::size_t i = first; i < end; ++i)
      if (items[i].count != 0) pack(job_of(items[i], method), method);
    launch(elementwise_[method.reduction], method);
  }
}

void Reducers::scalar(const ScalarJob &job) {
  const std::size_t element_bytes = job.method.element_bytes;
  const Span span = make_span(address(job.src), job.count * element_bytes, element_bytes, false);
  const std::size_t tiles = std::max<std::size_t>(divide_up(span.items, kScalarTileVectors), 1);
  const std::size_t resident = launcher_.resident_blocks();
  const std::size_t most_blocks = tiles <= resident ? tiles : resident * kScalarPercentOfResidentBlocks / 100;
  // As few as take the same number of turns.
  const std::size_t blocks = divide_up(tiles, divide_up(tiles, std::min(most_blocks, launcher_.max_blocks())));
  const CurrentContext current(launcher_.context().handle());
  const auto launch_with = [&](std::byte *workspace) {
    launcher_.launch(scalar_[job.method.reduction], blocks, ScalarArguments{job, span, workspace});
  };
  if (blocks == 1) {
    launch_with(nullptr);
  } else if (const std::optional<CUgraph> graph = launcher_.capture()) {
    launch_with(graph_memory_.allocate_for(*graph, workspace_bytes(blocks, kTotalBytes[job.method.reduction])));
  } else {
    launch_with(workspace_.begin_turn());
    workspace_.end_turn();
  }
}

}  // namespace everyarch::cuda
