// The groups copy and strided.
#include "bench/gpu_cases.hpp"
#include "bench/groups.hpp"
#include "bench/layouts.hpp"
#include "bench/library_calls.hpp"
#include "bench/support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;

void add_contiguous(Cases &cases, const Rig &rig, std::size_t bytes) {
  struct Placement {
    const char *name;
    std::size_t dst;
    std::size_t src;
  };
  for (const Placement &placement :
       {Placement{"aligned", 0, 0}, {"src+1", 0, 1}, {"dst+1", 1, 0}, {"src+4", 0, 4}, {"dst+4", 4, 0}}) {
    Case &work = cases.emplace_back(memcpy_case(rig, "copy", bytes));
    work.name += std::string(" ") + placement.name;
    work.dst.offset = placement.dst;
    work.src.offset = placement.src;
    StridedCopy copy = gathering(1, {bytes}, {1});
    copy.dst_offset = placement.dst;
    copy.src_offset = placement.src;
    work.text = text_of(copy);
  }
}

// Planes of rows. On the side that is not packed, rows are `pitch` apart and planes `plane_rows` rows.
struct Box {
  std::size_t row_bytes;
  std::size_t rows;
  std::size_t planes;
  std::size_t pitch;
  std::size_t plane_rows;

  [[nodiscard]] Box packed() const { return {row_bytes, rows, planes, row_bytes, rows}; }
  [[nodiscard]] std::size_t span() const { return ((planes - 1) * plane_rows + rows - 1) * pitch + row_bytes; }
  [[nodiscard]] std::array<std::ptrdiff_t, 2> strides() const {
    return {static_cast<std::ptrdiff_t>(plane_rows * pitch), static_cast<std::ptrdiff_t>(pitch)};
  }
  // Each box here is evenly spaced rows, so the runtime's 2D copy can do it too.
  [[nodiscard]] std::size_t even_pitch() const { return rows == 1 ? plane_rows * pitch : pitch; }
  [[nodiscard]] cudaPitchedPtr at(const void *first) const {
    return {const_cast<void *>(first), pitch, row_bytes, plane_rows};
  }
};

Case strided_case(const Rig &rig, const std::string &name, const Box &to, const Box &from) {
  Case work;
  work.group = "strided";
  work.name = name;
  work.modes = {Mode::kStream, Mode::kGraph};
  work.dst.bytes = to.span();
  work.src.bytes = from.span();
  work.traffic = 2 * to.packed().span();
  work.ours = contender("everyarch", [=, queue = rig.queue()](const Buffers &at) {
    const std::array<std::size_t, 2> extents{to.planes, to.rows};
    support::require_ok(everyarch_copy_strided(queue, at.dst, to.strides().data(), at.srcs[0], from.strides().data(),
                                               extents.data(), 2, to.row_bytes));
  });
  cudaStream_t stream = rig.backend().stream();
  work.peers = {
      contender("cudaMemcpy2DAsync",
                [=](const Buffers &at) {
                  require_cuda(cudaMemcpy2DAsync(at.dst, to.even_pitch(), at.srcs[0], from.even_pitch(), to.row_bytes,
                                                 to.rows * to.planes, cudaMemcpyDeviceToDevice, stream));
                }),
      contender("cudaMemcpy3DAsync", [=](const Buffers &at) {
        cudaMemcpy3DParms copy{};
        copy.dstPtr = to.at(at.dst);
        copy.srcPtr = from.at(at.srcs[0]);
        copy.extent = {to.row_bytes, to.rows, to.planes};
        copy.kind = cudaMemcpyDeviceToDevice;
        require_cuda(cudaMemcpy3DAsync(&copy, stream));
      })};
  const StridedCopy copy{
      {},
      to.row_bytes,
      {{to.planes, to.strides()[0], from.strides()[0]}, {to.rows, to.strides()[1], from.strides()[1]}}};
  work.text = text_of(copy);
  for (const Contender &peer : rig.peers(copy)) work.peers.push_back(peer);
  return work;
}

void add_pack_and_unpack(Cases &cases, const Rig &rig, const std::string &name, std::size_t size, const Box &box,
                         std::size_t step) {
  cases.push_back(strided_case(rig, name + " pack", box.packed(), box));
  cases.back().src.step = step;
  cases.back().size = size;
  cases.push_back(strided_case(rig, name + " unpack", box, box.packed()));
  cases.back().dst.step = step;
  cases.back().size = size;
}

// Each call takes the next such plane of the grid that lies in other cache lines.
void add_faces(Cases &cases, const Rig &rig, std::size_t side) {
  const std::size_t row = side * sizeof(double);
  const std::string grid = std::to_string(side) + "-cubed ";
  add_pack_and_unpack(cases, rig, grid + "x face", 0, {sizeof(double), side, side, row, side}, 128);
  add_pack_and_unpack(cases, rig, grid + "y face", 0, {row, 1, side, row, side}, row);
  add_pack_and_unpack(cases, rig, grid + "z face", 0, {row, side, 1, row, side}, row * side);
}

}  // namespace

Case memcpy_case(const Rig &rig, const char *group, std::size_t bytes, cudaMemcpyKind kind) {
  Case work = copy_case(rig, group, bytes);
  work.modes = {Mode::kStream, Mode::kGraph};
  work.peers = {contender("cudaMemcpyAsync", [=, stream = rig.backend().stream()](const Buffers &at) {
    require_cuda(cudaMemcpyAsync(at.dst, at.srcs[0], bytes, kind, stream));
  })};
  return work;
}

void add_gpu_copies(Cases &cases, const Rig &rig, bool quick) {
  for (const std::size_t bytes :
       sizes_for(quick, 16 * kMiB, {4 * kKiB, 64 * kKiB, kMiB, 4 * kMiB, 16 * kMiB, 64 * kMiB, 256 * kMiB, kGiB}))
    add_contiguous(cases, rig, bytes);

  constexpr std::array<std::array<std::size_t, 2>, 7> shapes{
      {{8, 16}, {8, 128}, {64, 256}, {500, 1004}, {509, 1021}, {512, 1024}, {4096, 8192}}};
  for (const std::size_t bytes : sizes_for(quick, 4 * kMiB, {64 * kKiB, 4 * kMiB, 128 * kMiB}))
    for (const auto &[row, pitch] : shapes)
      add_pack_and_unpack(cases, rig, size_text(bytes) + " " + std::to_string(row) + "/" + std::to_string(pitch), bytes,
                          {row, bytes / row, 1, pitch, bytes / row}, 0);
  add_faces(cases, rig, quick ? 128 : 512);
}

}  // namespace bench
