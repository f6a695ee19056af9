// The groups reduce, types, scalar, sources, fanout and complex.
#include <algorithm>

#include "bench/cub_peers.hpp"
#include "bench/gpu_cases.hpp"
#include "bench/groups.hpp"
#include "bench/layouts.hpp"
#include "bench/library_calls.hpp"
#include "bench/pools.hpp"
#include "bench/support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;

// The sources repeat, so the result does, and the host need reduce only one period.
Contender host_reduction(const Rig &rig, const Case &work, const Element &element, everyarch_op op) {
  Case period = work;
  period.dst.bytes = period.src.bytes = std::min(work.size, kPeriod);
  const Contender once = host_back_end(
      rig, period, [=, n_srcs = work.n_srcs, bytes = period.dst.bytes](everyarch_queue *queue, const Buffers &at) {
        return everyarch_reduce(queue, at.dst, at.srcs.data(), n_srcs, bytes / element.bytes, element.type, op);
      });
  return contender(once.name, [&rig, once, bytes = work.size](const Buffers &at) {
    once.prepare(at)();
    repeat_period(rig, at.dst, bytes);
  });
}

void add_sums(Cases &cases, const Rig &rig, std::size_t bytes, const Element &element, std::size_t n_srcs) {
  struct Placement {
    const char *name;
    std::size_t dst;
    std::size_t src;
  };
  for (const Placement &placement : {Placement{"aligned", 0, 0}, {"all+1", 1, 1}, {"srcs+1", 0, 1}}) {
    Case &work = cases.emplace_back(reduce_case(rig, "reduce", bytes, element, EVERYARCH_SUM, n_srcs));
    work.name += std::string(" ") + placement.name;
    work.modes = {Mode::kStream, Mode::kGraph};
    work.dst.offset = placement.dst * element.bytes;
    work.src.offset = placement.src * element.bytes;
    Sum sum = sum_of(element.type, n_srcs, bytes / element.bytes);
    sum.dst_offset = work.dst.offset;
    sum.src_offset = work.src.offset;
    work.text = text_of(sum);
    if (cub_peers::has_transform())
      work.peers = {contender("cub::DeviceTransform", [=, stream = rig.backend().stream()](const Buffers &at) {
        require_cuda(cub_peers::sum(at, n_srcs, bytes / element.bytes, element.type, stream));
      })};
    else
      work.reference = host_reduction(rig, work, element, EVERYARCH_SUM);
  }
}

void add_types(Cases &cases, const Rig &rig, bool quick) {
  const std::size_t bytes = quick ? 4 * kMiB : 256 * kMiB;
  for (const Element &element : kElements)
    for (int number = EVERYARCH_SUM; number <= (quick ? EVERYARCH_SUM : EVERYARCH_LXOR); ++number) {
      const auto op = static_cast<everyarch_op>(number);
      if (everyarch_reduce(rig.queue(), nullptr, nullptr, 0, 0, element.type, op) == EVERYARCH_ERROR_UNSUPPORTED)
        continue;
      Case &work = cases.emplace_back(reduce_case(rig, "types", bytes, element, op, 4));
      work.modes = {Mode::kStream};
      work.reference = host_reduction(rig, work, element, op);
    }
}

void add_many_sources(Cases &cases, const Rig &rig) {
  const auto add = [&](everyarch_type type, std::size_t n_srcs, std::size_t count, bool listed) {
    Sum sum = sum_of(type, n_srcs, count);
    sum.listed = listed;
    cases.push_back(case_of(rig, "sources",
                            joined({n_srcs, count}) + " " + element_of(type).name + (listed ? " listed" : ""), sum));
  };
  using Shape = std::array<std::size_t, 2>;
  for (const auto &[n_srcs, count] : {Shape{64, 4096},
                                      {256, 16384},
                                      {1024, 1024},
                                      {4096, 4096},
                                      {65535, 256},
                                      {64, 65536},
                                      {16, 1024},
                                      {32, 1 << 20},
                                      {132, 100003},
                                      {512, 32768},
                                      {1000, 10},
                                      {2049, 1001},
                                      {16384, 768}})
    add(EVERYARCH_F32, n_srcs, count, false);
  for (const auto &[n_srcs, count] : {Shape{16, 65536}, {64, 4096}, {256, 16384}})
    add(EVERYARCH_F32, n_srcs, count, true);
  for (const auto &[n_srcs, count] : {Shape{64, 8192}, {512, 1023}, {4096, 4096}, {8192, 11008}})
    add(EVERYARCH_BF16, n_srcs, count, false);
  add(EVERYARCH_I8, 1024, 4096, false);
}

// In the uneven cases, each destination lies one element further from an aligned address than the one before.
void add_destinations(Cases &cases, const Rig &rig) {
  for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_BF16})
    for (const auto &[n_srcs, n_dsts, bytes] :
         {std::array<std::size_t, 3>{2, 2, 64 * kMiB}, {8, 8, 16 * kMiB}, {1, 4, 32 * kMiB}, {4, 4, kMiB}})
      for (const bool uneven : {false, true}) {
        const Element &element = element_of(type);
        Sum sum = sum_of(type, n_srcs, bytes / element.bytes);
        sum.n_dsts = n_dsts;
        sum.dst_stride += uneven ? element.bytes : 0;
        const std::string name = size_text(bytes) + " " + element.name + " " + std::to_string(n_srcs) + " to " +
                                 std::to_string(n_dsts) + (uneven ? " uneven" : " aligned");
        cases.emplace_back(case_of(rig, "fanout", name, sum)).size = bytes;
      }
}

}  // namespace

Case scalar_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element) {
  const std::size_t count = bytes / element.bytes;
  Case work = total_case(rig, group, bytes, element, element.type == EVERYARCH_I32 ? EVERYARCH_MAX : EVERYARCH_SUM);
  work.modes = {Mode::kStream, Mode::kGraph};
  cudaStream_t stream = rig.backend().stream();
  std::size_t needed = 0;
  require_cuda(cub_peers::total(nullptr, needed, {}, count, element.type, stream));
  const std::shared_ptr<std::byte> scratch = rig.backend().allocate(needed);
  work.peers = {contender("cub::DeviceReduce", [=](const Buffers &at) {
    std::size_t scratch_bytes = needed;
    require_cuda(cub_peers::total(scratch.get(), scratch_bytes, at, count, element.type, stream));
  })};
  return work;
}

void add_gpu_sums(Cases &cases, const Rig &rig) {
  add_many_sources(cases, rig);
  add_destinations(cases, rig);
  for (const std::size_t bytes : {64 * kKiB, 4 * kMiB, 64 * kMiB, 256 * kMiB})
    for (const everyarch_type type : {EVERYARCH_C64, EVERYARCH_C128})
      cases.push_back(scalar_case(rig, "complex", bytes, element_of(type)));
}

void add_gpu_reductions(Cases &cases, const Rig &rig, bool quick) {
  for (const std::size_t bytes : sizes_for(quick, 4 * kMiB, {64 * kKiB, kMiB, 16 * kMiB, 256 * kMiB}))
    for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_BF16, EVERYARCH_I8})
      for (const std::size_t n_srcs : sizes_for(quick, 4, {2, 4, 8}))
        add_sums(cases, rig, bytes, element_of(type), n_srcs);
  add_types(cases, rig, quick);
  for (const std::size_t bytes : sizes_for(
           quick, 4 * kMiB, {4 * kKiB, 16 * kKiB, 64 * kKiB, 256 * kKiB, kMiB, 4 * kMiB, 16 * kMiB, 256 * kMiB, kGiB}))
    for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_BF16, EVERYARCH_I32})
      cases.push_back(scalar_case(rig, "scalar", bytes, element_of(type)));
}

}  // namespace bench
