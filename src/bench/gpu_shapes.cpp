// The groups order, transpose, channels and narrow.
#include "bench/groups.hpp"
#include "bench/shape_group.hpp"

namespace bench {
namespace {

constexpr std::size_t kMi = kMiB;

// None of these is a transpose: only the order in which the caller lists the dimensions is awkward.
void add_orders(const ShapeGroup &group) {
  const Extents as_nchw{0, 3, 1, 2};
  const Extents images{64, 56, 56, 256};
  for (const std::size_t element : {2U, 4U}) {
    group.add("channels_last whole", listed_as(packing(element, images, images), as_nchw));
    const StridedCopy half = packing(element, {64, 56, 56, 128}, images);
    group.add("channels_last cat", listed_as(inverse(half), as_nchw));
    group.add("channels_last crop", listed_as(packing(element, {64, 48, 48, 256}, images), as_nchw));
  }
  group.add("C order cat", inverse(packing(4, {64, 56, 56, 128}, images)));
  group.add("Fortran whole 256x256x256", in_fortran_order(packing(8, {256, 256, 256}, {256, 256, 256})));
  group.add("Fortran submatrix 4000x4000", in_fortran_order(packing(8, {4000, 4000}, {5001, 5001}, 1)));
  group.add("Fortran panel 64x30000", in_fortran_order(packing(8, {64, 30000}, {64, 32768})));

  // A grid of 492^3 cells with 4 ghost cells on each side, and five fields with 3 of them.
  struct Halo {
    const char *name;
    Extents box;
    Extents array;
    std::size_t ghosts;
  };
  const Extents grid{500, 500, 500};
  const Extents fields{5, 262, 262, 262};
  for (const Halo &halo : {Halo{"x halo", {492, 492, 4}, grid, 4},
                           {"y halo", {492, 4, 492}, grid, 4},
                           {"z halo", {4, 492, 492}, grid, 4},
                           {"5 x halos", {5, 256, 256, 3}, fields, 3},
                           {"5 y halos", {5, 256, 3, 256}, fields, 3},
                           {"interior", {256, 256, 256}, {262, 262, 262}, 3}}) {
    const StridedCopy pack = packing(8, halo.box, halo.array, halo.ghosts);
    group.pack_and_unpack(std::string("Fortran ") + halo.name, in_fortran_order(pack));
    group.add(std::string("pack C order ") + halo.name, pack);
  }
}

void add_transposes(const ShapeGroup &group) {
  for (const std::size_t element : {1U, 2U, 4U, 8U, 16U}) {
    const std::size_t rows = element == 16 ? 4096 : 8192;
    const std::size_t images = element == 16 ? 32 : 64;
    group.permute("", element, {rows, 8192}, {1, 0});
    group.permute("odd", element, {rows - 1, 8193}, {1, 0});
    group.permute("NCHW to NHWC", element, {images, 256, 56, 56}, {0, 2, 3, 1});
    group.permute("NHWC to NCHW", element, {images, 56, 56, 256}, {0, 3, 1, 2});
  }
  for (const std::size_t element : {3U, 12U}) group.permute("", element, {3000, 4000}, {1, 0});
  group.permute("", 4, {256, 256}, {1, 0});
  group.permute("", 4, {1024, 1024}, {1, 0});
  group.permute("weight", 1, {14336, 4096}, {1, 0});
  group.permute("weight", 2, {4096, 11008}, {1, 0});
  group.permute("odd embedding", 2, {50257, 768}, {1, 0});
  group.permute("tall", 4, {500000, 64}, {1, 0});
  group.permute("wide", 4, {64, 500000}, {1, 0});
  group.permute("odd NCHW to NHWC", 2, {256, 2048, 7, 7}, {0, 2, 3, 1});
  group.permute("odd NHWC to NCHW", 2, {256, 7, 7, 2048}, {0, 3, 1, 2});
  group.permute("odd NCHW to NHWC", 4, {128, 96, 55, 55}, {0, 2, 3, 1});
  group.permute("odd filters", 4, {2048, 1024, 3, 3}, {0, 2, 3, 1});
  group.permute("odd patches", 2, {256, 197, 768}, {0, 2, 1});
  group.permute("blocks", 4, {65536, 16, 16}, {0, 2, 1});
  group.permute("odd blocks", 8, {1000000, 3, 3}, {0, 2, 1});
  // Batch, sequence, heads and the size of a head.
  for (const Extents &heads : {Extents{8, 2048, 32, 128}, {64, 512, 12, 64}, {8, 2048, 32, 80}}) {
    group.permute("split heads", 2, heads, {0, 2, 1, 3});
    group.permute("keys", 2, heads, {0, 2, 3, 1});
  }
  group.permute("split heads", 1, {8, 4096, 32, 128}, {0, 2, 1, 3});
  group.permute("merge heads", 2, {8, 32, 2048, 128}, {0, 2, 1, 3});
  group.permute("split qkv", 2, {8192, 3, 32, 128}, {1, 2, 0, 3});
  group.permute("FFT yzx", 8, {256, 256, 256}, {1, 2, 0});
  group.permute("FFT zyx", 16, {256, 256, 256}, {2, 1, 0});
  group.permute("odd FFT zxy", 8, {256, 256, 129}, {2, 0, 1});
  group.permute("reversed", 4, {48, 64, 80, 96}, {3, 2, 1, 0});
  group.permute("odd reversed", 8, {41, 53, 67, 71}, {3, 2, 1, 0});
  group.add("rotated 4320x7680", gathering(4, {7680, 4320}, {1, -7680}));
  group.add("odd submatrix 4000x4000", gathering(8, {4000, 4000}, {1, 5001}));
}

void add_channels(const ShapeGroup &group) {
  const auto both_ways = [&](std::size_t element, std::size_t images, std::size_t side, std::size_t channels) {
    group.permute("HWC to CHW", element, {images, side, side, channels}, {0, 3, 1, 2});
    group.permute("CHW to HWC", element, {images, channels, side, side}, {0, 2, 3, 1});
  };
  for (const std::size_t element : {1U, 2U, 4U})
    for (const std::size_t channels : {2U, 3U, 4U, 8U, 16U, 32U})
      both_ways(element, (channels == 3 ? 768 : 512) / channels / element, 512, channels);
  both_ways(1, 512, 299, 3);
  both_ways(4, 64, 227, 6);
  both_ways(2, 128, 150, 24);
  // Structures to arrays and back: complex numbers, coordinates, the fields of a fluid and a lattice's directions.
  for (const std::size_t members : {2U, 3U, 5U, 19U}) {
    group.permute("to arrays", 8, {16000000 / members, members}, {1, 0});
    group.permute("to structures", 8, {members, 16000000 / members}, {1, 0});
  }
}

void add_narrow(const ShapeGroup &group) {
  for (const std::size_t element : {1U, 2U, 4U, 8U}) {
    const std::size_t count = element <= 2 ? 64 * kMi : 16 * kMi;
    group.pack_and_unpack("every 2nd in " + std::to_string(count / kMi) + "M", gathering(element, {count}, {2}));
  }
  group.pack_and_unpack("every 3rd in 32M", gathering(1, {32 * kMi}, {3}));
  group.pack_and_unpack("every 2nd pixel 64x512x512", gathering(4, {64, 512, 512}, {1 << 20, 2048, 2}));
  struct Rows {
    std::size_t element;
    std::size_t count;
    std::size_t length;
    std::size_t pitch;
  };
  for (const Rows &rows : {Rows{2, kMi, 62, 64},
                           {1, kMi, 65, 80},
                           {1, 16 * kMi, 3, 4},
                           {4, 8 * kMi, 3, 4},
                           {1, 4 * kMi, 13, 16},
                           {2, 4 * kMi, 7, 9},
                           {4, kMi, 17, 32},
                           {8, kMi, 5, 7},
                           {2, kMi, 32, 128},
                           {1, kMi / 4, 255, 256},
                           {1, kMi / 16, 897, 1024},
                           {2, 1024, 50257, 50304},
                           {2, kMi / 64, 62, 64}})
    group.pack_and_unpack(joined({rows.count, rows.length}) + "/" + std::to_string(rows.pitch),
                          packing(rows.element, {rows.count, rows.length}, {rows.count, rows.pitch}));
  for (const std::size_t element : {1U, 2U, 4U}) group.add("fill 64M", gathering(element, {64 * kMi}, {0}));
  group.add("fill 16M", gathering(12, {16 * kMi}, {0}));
  group.add("fill from a row 16384x4096", gathering(2, {16384, 4096}, {0, 1}));
  group.add("fill from a column 16384x4096", gathering(2, {16384, 4096}, {1, 0}));
  group.add("fill grouped heads 8x4x8192x128", gathering(2, {8, 4, 8192, 128}, {1 << 20, 0, 128, 1}));
  group.add("fill doubled pixels 16384x2x512x2", gathering(4, {16384, 2, 512, 2}, {512, 0, 1, 0}));
  group.add("backwards 32M", gathering(4, {32 * kMi}, {-1}));
  group.add("mirrored 16384x1920", gathering(3, {16384, 1920}, {1920, -1}));
  group.add("RGB to BGR 32M", gathering(1, {32 * kMi, 3}, {3, -1}));
}

}  // namespace

void add_gpu_shapes(Cases &cases, const Rig &rig) {
  add_orders({cases, rig, "order"});
  add_transposes({cases, rig, "transpose"});
  add_channels({cases, rig, "channels"});
  add_narrow({cases, rig, "narrow"});
}

}  // namespace bench
