// The groups limit and small: work beside and behind the application's own kernels.
#include "bench/gpu_cases.hpp"
#include "bench/groups.hpp"
#include "bench/layouts.hpp"
#include "bench/library_calls.hpp"
#include "bench/plain_kernels.hpp"
#include "bench/support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;

// The runtime's engines take no multiprocessor, so cudaMemcpyAsync keeps to any limit.
Case pinned_case(const Rig &rig, Extent Case::*pinned, std::size_t blocks) {
  Case work =
      memcpy_case(rig, "limit", 32 * kMiB, pinned == &Case::src ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
  work.name = (pinned == &Case::src ? "from pinned " : "to pinned ") + work.name;
  work.modes = {Mode::kStream};
  work.ceiling = Ceiling::kNone;
  (work.*pinned).pinned = true;
  work.peers.push_back(rig.dense_copy(work.size, blocks));
  return work;
}

Cases limited_cases(const Rig &rig, std::size_t blocks) {
  constexpr std::size_t bytes = 256 * kMiB;
  Cases cases;
  const auto add = [&](const std::string &name, auto work) {
    work.blocks = blocks;
    cases.push_back(case_of(rig, "limit", name, work));
  };
  for (const std::size_t offset : {0U, 1U}) {
    Case &copy = cases.emplace_back(copy_case(rig, "limit", bytes));
    copy.name = "copy " + copy.name + (offset != 0 ? " src+1" : "");
    copy.src.offset = offset;
    StridedCopy as_rows = gathering(bytes, {1}, {1});
    as_rows.src_offset = offset;
    as_rows.blocks = blocks;
    copy.peers = offset != 0 ? rig.peers(as_rows) : std::vector{rig.dense_copy(bytes, blocks)};
  }
  for (const auto &[row, pitch] : {std::array<std::size_t, 2>{64, 256}, {512, 1024}, {509, 1021}}) {
    const std::size_t rows = bytes / 4 / row;
    const std::string name = "pack 64 MiB " + std::to_string(row) + "/" + std::to_string(pitch);
    const StridedCopy pack = packing(1, {rows, row}, {rows, pitch});
    add(name, pack);
    if (row == 512) add("un" + name, inverse(pack));
  }
  add("transpose 4096x4096 of 4 B", permutation(4, {4096, 4096}, {1, 0}));
  for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_BF16})
    for (const std::size_t n_srcs : {2U, 8U}) {
      const Sum sum = sum_of(type, n_srcs, 2 * bytes / n_srcs / element_of(type).bytes);
      add("sum of " + std::to_string(n_srcs) + " " + element_of(type).name + " " + size_text(sum.bytes()), sum);
    }
  Case &total = cases.emplace_back(scalar_case(rig, "limit", bytes, element_of(EVERYARCH_F32)));
  total.name = "total " + total.name;
  total.peers = {contender("plain kernel", [lane = Lane{rig.backend().stream(), blocks}](const Buffers &at) {
    require_cuda(plain_total(at.dst, at.srcs[0], bytes, lane));
  })};
  for (Case &work : cases) work.modes = {Mode::kGraph};

  for (const Batch &batch : {gathered(8192, 16 * kKiB), gathered(128, kMiB), gathered(32768, kKiB)}) {
    Case &work = cases.emplace_back(captured_case(rig, "limit", batch, 1, blocks));
    work.name = "batch " + work.name;
    work.modes = {Mode::kStream, Mode::kGraph};
  }
  Case &sums = cases.emplace_back(captured_case(rig, "limit", gathered(4096, 16 * kKiB), 2, blocks));
  sums.name = "batch " + sums.name;
  for (Case &work : cases) work.beside_copy = true;
  return cases;
}

void add_limits(Cases &cases, const Rig &rig) {
  for (const std::size_t blocks : {4U, 8U, 16U, 32U, 0U}) {
    Cases limited = blocks != 0 ? limited_cases(rig, blocks) : Cases{};
    for (const auto pinned : {&Case::src, &Case::dst}) limited.push_back(pinned_case(rig, pinned, blocks));
    for (Case &work : limited) {
      work.name += blocks != 0 ? " in " + std::to_string(blocks) + " blocks" : " without a limit";
      work.blocks = blocks;
      // PyTorch has no limit.
      work.text.clear();
      cases.push_back(std::move(work));
    }
  }
}

Cases small_cases(const Rig &rig, std::size_t bytes) {
  const std::string size = size_text(bytes);
  Cases cases{memcpy_case(rig, "small", bytes)};
  cases[0].name += " copy";
  cases[0].peers.push_back(rig.dense_copy(bytes, 0));
  cases.push_back(case_of(rig, "small", size + " pack 64/256", packing(4, {bytes / 64, 16}, {bytes / 64, 64})));
  for (const std::size_t n_srcs : {2U, 8U})
    cases.push_back(case_of(rig, "small", size + " f32 SUM of " + std::to_string(n_srcs),
                            sum_of(EVERYARCH_F32, n_srcs, bytes / sizeof(float))));
  cases.push_back(scalar_case(rig, "small", bytes, element_of(EVERYARCH_F32)));
  cases.back().name = size + " f32 total";
  return cases;
}

// Without a kernel between them, each call runs behind the same contender's last one.
void add_small(Cases &cases, const Rig &rig) {
  constexpr std::size_t other_bytes = 64 * kKiB;
  const std::shared_ptr<std::byte> other = rig.backend().allocate(2 * other_bytes);
  const auto put_behind = [other, lane = Lane{rig.backend().stream()}](Contender &who) {
    who.prepare = [=, prepare = who.prepare](const Buffers &at) -> Call {
      return [=, call = prepare(at)] {
        require_cuda(plain_copy(other.get(), other.get() + other_bytes, other_bytes, lane));
        call();
      };
    };
  };
  for (const std::size_t bytes : {4 * kKiB, 64 * kKiB, kMiB, 4 * kMiB})
    for (Case &work : small_cases(rig, bytes)) {
      work.size = bytes;
      work.modes = {Mode::kStream, Mode::kGraph};
      work.beside_copy = false;
      cases.push_back(work);
      work.name += " behind a kernel";
      work.text.clear();
      put_behind(work.ours);
      for (Contender &peer : work.peers) put_behind(peer);
      cases.push_back(std::move(work));
    }
}

}  // namespace

void add_gpu_neighbours(Cases &cases, const Rig &rig) {
  add_limits(cases, rig);
  add_small(cases, rig);
}

}  // namespace bench
