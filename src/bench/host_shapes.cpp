// The group host-shapes: strided copies, totals, and the types that a processor has no instructions for.
#include "bench/groups.hpp"
#include "bench/plain_loops.hpp"
#include "bench/shape_group.hpp"

namespace bench {
namespace {

constexpr const char *kGroup = "host-shapes";

void add_copies(const ShapeGroup &group, bool quick) {
  const std::size_t side = quick ? 64 : 2048;
  const std::size_t images = quick ? 1 : 8;
  const std::size_t pixels = quick ? 7 : 56;
  for (const std::size_t element : {1U, 2U, 4U, 8U, 16U}) {
    group.permute("", element, {side, side}, {1, 0});
    group.permute("odd", element, {side - 1, side + 1}, {1, 0});
  }
  group.permute("", 4, {side / 8, side / 8}, {1, 0});
  for (const std::size_t element : {2U, 4U}) {
    group.permute("NCHW to NHWC", element, {images, 256, pixels, pixels}, {0, 2, 3, 1});
    group.permute("NHWC to NCHW", element, {images, pixels, pixels, 256}, {0, 3, 1, 2});
  }
  for (const std::size_t element : {1U, 4U}) {
    group.permute("HWC to CHW", element, {side / 2, side / 2, 3}, {2, 0, 1});
    group.permute("CHW to HWC", element, {3, side / 2, side / 2}, {1, 2, 0});
  }
  group.permute("split heads", 2, {images, side / 4, 12, 64}, {0, 2, 1, 3});

  const StridedCopy half = packing(4, {images, pixels, pixels, 128}, {images, pixels, pixels, 256});
  group.add("channels_last cat", listed_as(inverse(half), {0, 3, 1, 2}));
  group.add("C order cat", inverse(half));
  const std::size_t cells = side / 8;
  const Extents grid{cells + 4, cells + 4, cells + 4};
  group.pack_and_unpack("Fortran x halo", in_fortran_order(packing(8, {cells, cells, 2}, grid, 2)));
  group.pack_and_unpack("Fortran y halo", in_fortran_order(packing(8, {cells, 2, cells}, grid, 2)));
  group.add("Fortran submatrix", in_fortran_order(packing(8, {side / 2, side / 2}, {side, side + 1}, 1)));

  group.pack_and_unpack("every 2nd", gathering(2, {side * side}, {2}));
  group.pack_and_unpack("rows 62/64", packing(2, {32 * side, 62}, {32 * side, 64}));
  group.add("fill", gathering(4, {side * side}, {0}));
}

void add_reductions(Cases &cases, const Rig &rig, std::size_t bytes) {
  const auto add_total = [&](everyarch_type type, everyarch_op op) {
    Case &work = cases.emplace_back(total_case(rig, kGroup, bytes, element_of(type), op));
    work.name += " total";
    work.peers = {contender("plain loop", [=](const Buffers &at) {
      loop_to_total(at.dst, at.srcs[0], bytes / element_of(type).bytes, type, op);
    })};
  };
  for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_F64, EVERYARCH_BF16, EVERYARCH_I32})
    add_total(type, EVERYARCH_SUM);
  for (const everyarch_type type : {EVERYARCH_F32, EVERYARCH_I32}) add_total(type, EVERYARCH_MAX);

  for (const everyarch_type type : {EVERYARCH_F8E4M3, EVERYARCH_F8E5M2})
    cases.emplace_back(reduce_case(rig, kGroup, bytes, element_of(type), EVERYARCH_SUM, 2)).peers = {
        contender("a table of all sums", [=](const Buffers &at) { look_up_fp8_sums(at, bytes, type); })};
  for (const std::size_t n_srcs : {2U, 7U})
    cases.emplace_back(reduce_case(rig, kGroup, bytes, element_of(EVERYARCH_I64), EVERYARCH_AVG, n_srcs)).peers = {
        contender("plain loop",
                  [=](const Buffers &at) { loop_to_averages(at, n_srcs, bytes / sizeof(std::int64_t)); })};
}

}  // namespace

void add_host_shapes(Cases &cases, const Rig &rig, bool quick) {
  add_copies({cases, rig, kGroup}, quick);
  for (const std::size_t bytes : sizes_for(quick, 64 * kKiB, {256 * kKiB, 16 * kMiB}))
    add_reductions(cases, rig, bytes);
  for (Case &work : cases)
    if (work.group == kGroup) work.modes = {Mode::kEnqueue};
}

}  // namespace bench
