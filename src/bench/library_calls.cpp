#include "bench/library_calls.hpp"

#include <cmath>

#include "bench/layouts.hpp"

namespace bench {
namespace {

// Few buffers of a large span fit in a pool, and the cache could hold all that is touched of them. So each call
// moves on by a little, which reaches the gaps.
Extent extent_of(std::size_t span, std::size_t offset) { return {span, offset, span > 256 * kMiB ? 521U * 256 : 0}; }

template <class Kind>
Case begin_case(const Rig &rig, const char *group, const std::string &name, const Kind &kind) {
  Case work;
  work.group = group;
  work.name = name;
  work.text = text_of(kind);
  work.modes = {rig.backend().stream() != nullptr ? Mode::kGraph : Mode::kEnqueue};
  work.blocks = kind.blocks;
  work.beside_copy = true;
  work.peers = rig.peers(kind);
  return work;
}

}  // namespace

Contender host_back_end(const Rig &rig, const Case &work, const LibraryCall &call) {
  return contender("the host back end",
                   [&rig, call, dst = work.dst, src = work.src, n_srcs = work.n_srcs](const Buffers &at) {
                     const auto host = support::make_host_backend();
                     std::vector<support::Memory> copies;
                     const auto fetch = [&](const void *buffer, std::size_t bytes) {
                       rig.backend().transfer(copies.emplace_back(host->allocate(bytes)).get(), buffer, bytes);
                       return copies.back().get();
                     };
                     Buffers mirror{fetch(at.dst, dst.bytes), {}};
                     for (std::size_t i = 0; i < n_srcs; ++i) mirror.srcs.at(i) = fetch(at.srcs.at(i), src.bytes);
                     support::require_ok(call(host->queue(), mirror));
                     rig.backend().transfer(at.dst, mirror.dst, dst.bytes);
                   });
}

Case copy_case(const Rig &rig, const char *group, std::size_t bytes) {
  Case work;
  work.group = group;
  work.name = size_text(bytes);
  work.size = work.dst.bytes = work.src.bytes = bytes;
  work.traffic = 2 * bytes;
  work.text = text_of(gathering(1, {bytes}, {1}));
  work.ours = contender("everyarch", [queue = rig.queue(), bytes](const Buffers &at) {
    support::require_ok(everyarch_copy(queue, at.dst, at.srcs[0], bytes));
  });
  return work;
}

Case reduce_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element, everyarch_op op,
                 std::size_t n_srcs) {
  Case work = copy_case(rig, group, bytes);
  work.type = element.name;
  work.name += " " + work.type + " " + name_of(op) + " of " + std::to_string(n_srcs);
  work.text = op == EVERYARCH_SUM ? text_of(sum_of(element.type, n_srcs, bytes / element.bytes)) : "";
  work.n_srcs = n_srcs;
  work.traffic = (n_srcs + 1) * bytes;
  work.ours = contender("everyarch", [=, queue = rig.queue(), count = bytes / element.bytes](const Buffers &at) {
    support::require_ok(everyarch_reduce(queue, at.dst, at.srcs.data(), n_srcs, count, element.type, op));
  });
  return work;
}

Case total_case(const Rig &rig, const char *group, std::size_t bytes, const Element &element, everyarch_op op) {
  const std::size_t count = bytes / element.bytes;
  Case work;
  work.group = group;
  work.type = element.name;
  work.name = size_text(bytes) + " " + work.type + " " + name_of(op);
  work.text = "total type=" + work.type + " count=" + std::to_string(count) + " op=" + name_of(op);
  work.size = work.src.bytes = work.traffic = bytes;
  work.total_type = element.type == EVERYARCH_BF16 || element.type == EVERYARCH_F16 ? EVERYARCH_F32 : element.type;
  work.dst.bytes = element_of(work.total_type).bytes;
  work.ceiling = Ceiling::kRead;
  // The elements are below 2 in size and of either sign.
  const bool is_single = work.total_type == EVERYARCH_F32 || work.total_type == EVERYARCH_C64;
  const bool is_double = work.total_type == EVERYARCH_F64 || work.total_type == EVERYARCH_C128;
  if (op == EVERYARCH_SUM)
    work.tolerance = (is_single ? 1e-4 : is_double ? 1e-12 : 0) * std::sqrt(static_cast<double>(count));
  work.ours = contender("everyarch", [=, queue = rig.queue(), dst_type = work.total_type](const Buffers &at) {
    support::require_ok(everyarch_reduce_scalar(queue, at.dst, dst_type, at.srcs[0], count, element.type, op));
  });
  return work;
}

Case case_of(const Rig &rig, const char *group, const std::string &name, const StridedCopy &copy) {
  Case work = begin_case(rig, group, name, copy);
  work.dst = extent_of(copy.span(&Dimension::dst_stride), copy.dst_offset);
  work.src = extent_of(copy.span(&Dimension::src_stride), copy.src_offset);
  std::array<std::size_t, EVERYARCH_MAX_DIMENSIONS> extents{};
  std::array<std::ptrdiff_t, EVERYARCH_MAX_DIMENSIONS> dst_strides{};
  std::array<std::ptrdiff_t, EVERYARCH_MAX_DIMENSIONS> src_strides{};
  std::size_t bytes_read = copy.element_bytes;
  for (std::size_t i = 0; i < copy.dims.size(); ++i) {
    extents.at(i) = copy.dims[i].extent;
    dst_strides.at(i) = copy.dims[i].dst_stride;
    src_strides.at(i) = copy.dims[i].src_stride;
    if (src_strides.at(i) != 0) bytes_read *= extents.at(i);
  }
  work.traffic = copy.bytes() + bytes_read;
  work.ours = contender("everyarch", [=, queue = rig.queue(), dst_origin = copy.origin(&Dimension::dst_stride),
                                      src_origin = copy.origin(&Dimension::src_stride), n_dims = copy.dims.size(),
                                      element_bytes = copy.element_bytes](const Buffers &at) {
    support::require_ok(everyarch_copy_strided(queue, at.dst + dst_origin, dst_strides.data(),
                                               static_cast<const std::byte *>(at.srcs[0]) + src_origin,
                                               src_strides.data(), extents.data(), n_dims, element_bytes));
  });
  return work;
}

Case case_of(const Rig &rig, const char *group, const std::string &name, const Sum &sum) {
  Case work = begin_case(rig, group, name, sum);
  work.type = element_of(sum.type).name;
  work.dst = {(sum.n_dsts - 1) * sum.dst_stride + sum.bytes(), sum.dst_offset};
  work.src = {(sum.n_srcs - 1) * sum.src_stride + sum.bytes(), sum.src_offset};
  work.traffic = (sum.n_srcs + sum.n_dsts) * sum.bytes();
  const auto prepare = [sum, queue = rig.queue()](const Buffers &at) -> Call {
    std::vector<void *> dsts(sum.n_dsts);
    std::vector<const void *> srcs(sum.listed ? sum.n_srcs : 0);
    for (std::size_t i = 0; i < dsts.size(); ++i) dsts[i] = at.dst + i * sum.dst_stride;
    for (std::size_t i = 0; i < srcs.size(); ++i)
      srcs[i] = static_cast<const std::byte *>(at.srcs[0]) + i * sum.src_stride;
    return [=] {
      everyarch_reduce_args args{};
      args.size = sizeof args;
      args.dsts = dsts.data();
      args.n_dsts = sum.n_dsts;
      if (sum.listed) {
        args.srcs = srcs.data();
      } else {
        args.first_src = at.srcs[0];
        args.src_stride = static_cast<std::ptrdiff_t>(sum.src_stride);
      }
      args.n_srcs = sum.n_srcs;
      args.count = sum.count;
      args.type = sum.type;
      args.op = EVERYARCH_SUM;
      support::require_ok(everyarch_reduce_general(queue, &args));
    };
  };
  work.ours = {"everyarch", prepare};
  return work;
}

}  // namespace bench
