// The groups batch, flight and captured.
#include <algorithm>
#include <cstring>

#include "bench/cub_peers.hpp"
#include "bench/gpu_cases.hpp"
#include "bench/groups.hpp"
#include "bench/plain_kernels.hpp"
#include "bench/support/cuda_check.hpp"

namespace bench {
namespace {

using support::require_cuda;
using Items = std::vector<everyarch_copy_item>;

constexpr std::size_t kMostPieces = 65536;
// Whoever keeps a list on the device cuts long pieces first, so that the threads have equal shares.
constexpr std::size_t kLongestKeptPiece = 8 * kKiB;
// Each call has a list of its own, which takes far longer to make than to run.
constexpr std::size_t kMostCapturedCalls = 32;

template <class Action>
Contender from_list(const std::string &name, const Batch &batch, const Action &action) {
  return {name, [=](const Buffers &at) -> Call { return [action, items = items_at(at, batch)] { action(items); }; }};
}

std::ptrdiff_t to_second_source(const Buffers &at) {
  return static_cast<const std::byte *>(at.srcs[1]) - static_cast<const std::byte *>(at.srcs[0]);
}

// A peer that reads its list on the device.
struct ListReader {
  std::string name;
  std::function<void(const everyarch_copy_item *on_device, std::size_t n_items, const Buffers &at)> run;
};

ListReader cub_reader(const Rig &rig, std::size_t most_items) {
  cudaStream_t stream = rig.backend().stream();
  std::size_t needed = 0;
  require_cuda(cub_peers::copy_batch(nullptr, needed, nullptr, most_items, stream));
  const std::shared_ptr<std::byte> scratch = rig.backend().allocate(needed);
  return {"cub::DeviceMemcpy", [=](const everyarch_copy_item *on_device, std::size_t n_items, const Buffers &) {
            std::size_t scratch_bytes = needed;
            require_cuda(cub_peers::copy_batch(scratch.get(), scratch_bytes, on_device, n_items, stream));
          }};
}

ListReader plain_reader(const Rig &rig, const Case &work) {
  return {"plain kernel", [lane = Lane{rig.backend().stream(), work.blocks}, adds = work.n_srcs == 2,
                           bytes = work.traffic / (work.n_srcs + 1)](const everyarch_copy_item *on_device,
                                                                     std::size_t n_items, const Buffers &at) {
            require_cuda(plain_batch(on_device, n_items, bytes / n_items, adds ? to_second_source(at) : 0, lane));
          }};
}

Contender with_kept_list(const Rig &rig, const ListReader &reader, const Batch &batch, std::size_t most_bytes) {
  return {reader.name + "; list on the device", [=, &rig](const Buffers &at) -> Call {
            const Items items = items_at(at, batch, most_bytes);
            const std::shared_ptr<std::byte> list = rig.backend().allocate(items.size() * sizeof items[0]);
            rig.backend().transfer(list.get(), items.data(), items.size() * sizeof items[0]);
            return [=, n_items = items.size()] {
              reader.run(reinterpret_cast<const everyarch_copy_item *>(list.get()), n_items, at);
            };
          }};
}

// Room for a list on its way to the device, allocated beforehand.
class Uploader {
 public:
  explicit Uploader(const Rig &rig)
      : stream_(rig.backend().stream()),
        on_device_(rig.backend().allocate(kListBytes)),
        pinned_(rig.backend().allocate_on_host(kListBytes)) {}

  // The pinned memory serves one call at a time.
  [[nodiscard]] Contender peer(const ListReader &reader, const Batch &batch, bool through_pinned) const {
    return from_list(reader.name + (through_pinned ? "; pinned upload" : "; pageable upload"), batch,
                     [=, *this](const Items &items) {
                       const std::size_t bytes = items.size() * sizeof items[0];
                       const void *const list =
                           through_pinned ? std::memcpy(pinned_.get(), items.data(), bytes) : items.data();
                       require_cuda(cudaMemcpyAsync(on_device_.get(), list, bytes, cudaMemcpyHostToDevice, stream_));
                       reader.run(reinterpret_cast<const everyarch_copy_item *>(on_device_.get()), items.size(), {});
                     });
  }

 private:
  static constexpr std::size_t kListBytes = kMostPieces * sizeof(everyarch_copy_item);

  cudaStream_t stream_;
  std::shared_ptr<std::byte> on_device_;
  std::shared_ptr<std::byte> pinned_;
};

#if CUDART_VERSION >= 12080
// Its three arrays are made outside the timing.
Contender runtime_batch(const Batch &batch, cudaStream_t stream) {
  return {"cudaMemcpyBatchAsync", [=](const Buffers &at) -> Call {
            std::vector<void *> dsts;
            std::vector<void *> srcs;
            std::vector<std::size_t> sizes;
            for (const everyarch_copy_item &item : items_at(at, batch)) {
              dsts.push_back(item.dst);
              srcs.push_back(const_cast<void *>(item.src));
              sizes.push_back(item.bytes);
            }
            return [=]() mutable {
              cudaMemcpyAttributes attributes{};
              attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
              std::size_t first = 0;
              require_cuda(cudaMemcpyBatchAsync(dsts.data(), srcs.data(), sizes.data(), sizes.size(), &attributes,
                                                &first, 1,
#if CUDART_VERSION < 13000
                                                nullptr,
#endif
                                                stream));
            };
          }};
}
#endif

Contender runtime_peer(const Batch &batch, cudaStream_t stream) {
#if CUDART_VERSION >= 12080
  int driver = 0;
  require_cuda(cudaDriverGetVersion(&driver));
  if (driver >= 12080) return runtime_batch(batch, stream);
#endif
  return from_list("a loop of cudaMemcpyAsync", batch, [stream](const Items &items) {
    for (const everyarch_copy_item &item : items)
      require_cuda(cudaMemcpyAsync(item.dst, item.src, item.bytes, cudaMemcpyDeviceToDevice, stream));
  });
}

Call our_sums(everyarch_queue *queue, const Batch &batch, const Buffers &at) {
  const auto srcs = std::make_shared<std::vector<std::array<const void *, 2>>>();
  srcs->reserve(batch.pieces->size());
  std::vector<everyarch_reduce_item> items;
  for (const everyarch_copy_item &item : items_at(at, batch)) {
    srcs->push_back({item.src, static_cast<const std::byte *>(item.src) + to_second_source(at)});
    items.push_back({item.dst, srcs->back().data(), 2, item.bytes / sizeof(float)});
  }
  return [queue, srcs, items = std::move(items)] {
    support::require_ok(everyarch_reduce_batch(queue, items.data(), items.size(), EVERYARCH_F32, EVERYARCH_SUM));
  };
}

// All but the modes and the peers.
Case batch_case(const Rig &rig, const char *group, const Batch &batch, std::size_t n_srcs) {
  Case work;
  work.group = group;
  work.name = batch.name + (n_srcs == 2 ? " f32 sums" : "");
  work.type = n_srcs == 2 ? "f32" : "";
  work.size = batch.size;
  if (!batch.text.empty()) work.text = (n_srcs == 2 ? "sums " : "copies ") + batch.text;
  work.n_srcs = n_srcs;
  for (const Piece &piece : *batch.pieces) {
    work.dst.bytes = std::max(work.dst.bytes, piece.dst + piece.bytes);
    work.src.bytes = std::max(work.src.bytes, piece.src + piece.bytes);
    work.traffic += (n_srcs + 1) * piece.bytes;
  }
  everyarch_queue *const queue = rig.queue();
  if (n_srcs == 2)
    work.ours = {"everyarch", [=](const Buffers &at) { return our_sums(queue, batch, at); }};
  else
    work.ours = from_list("everyarch", batch, [queue](const Items &items) {
      support::require_ok(everyarch_copy_batch(queue, items.data(), items.size()));
    });
  return work;
}

std::vector<ListReader> readers_of(const Rig &rig, const Case &work, const Batch &batch) {
  std::vector<ListReader> readers{plain_reader(rig, work)};
  if (cub_peers::has_batched_copy() && work.n_srcs == 1 && work.blocks == 0)
    readers.push_back(cub_reader(rig, batch.pieces->size()));
  return readers;
}

void add_flights(Cases &cases, const Rig &rig) {
  const Uploader uploader(rig);
  for (const Batch &batch : {gathered(2048, 4 * kKiB), gathered(2048, 64)})
    for (const std::size_t in_flight : {5U, 20U, 30U, 50U, 100U}) {
      Case &work = cases.emplace_back(batch_case(rig, "flight", batch, 1));
      work.name += " with " + std::to_string(in_flight) + " in flight";
      work.text.clear();
      work.modes = {Mode::kHeldEnqueue, Mode::kHeldStream};
      work.most_calls = in_flight;
      work.ceiling = Ceiling::kNone;
      for (const ListReader &reader : readers_of(rig, work, batch))
        work.peers.push_back(uploader.peer(reader, batch, false));
    }
}

void add_captured(Cases &cases, const Rig &rig) {
  constexpr std::size_t width = 768 * sizeof(float);
  const std::vector<Alike> bert_layer{{4, 768 * width}, {9, width}, {2, 3072 * width}, {1, 4 * width}};
  // The first piece puts all later ones off their alignment.
  std::vector<Alike> bert_with_bias{{1, 30522 * sizeof(float)}};
  bert_with_bias.insert(bert_with_bias.end(), bert_layer.begin(), bert_layer.end());
  const std::vector<Alike> resnet_block{{1, kMiB}, {2, kKiB}, {1, 2304 * kKiB}, {2, kKiB}, {1, kMiB}, {2, 4 * kKiB}};
  // The faces, edges and corners, two cells deep, of a block of 32^3 doubles.
  const std::vector<Alike> neighbours{{6, 16 * kKiB}, {12, kKiB}, {8, 64}};
  for (const Batch &batch :
       {gathered(kMostPieces, 64), gathered(2048, 4 * kKiB), gathered(8192, 16 * kKiB), gathered(kMostPieces, 256),
        gathered(8192, 4 * kKiB), gathered(16, 64 * kKiB), gathered(256, kKiB), gathered(4096, 1000),
        gathered("BERT gradients", bert_layer, 2), gathered("odd BERT gradients", bert_with_bias, 1),
        gathered("ResNet gradients", resnet_block, 6), gathered("halos of 1 block", neighbours, 1),
        gathered("halos of 256 blocks", neighbours, 256)})
    for (const std::size_t n_srcs : {1U, 2U}) cases.push_back(captured_case(rig, "captured", batch, n_srcs, 0));
  cases.push_back(captured_case(rig, "captured", shuffled(4096, 0), 1, 0));
}

}  // namespace

Case captured_case(const Rig &rig, const char *group, const Batch &batch, std::size_t n_srcs, std::size_t blocks) {
  Case work = batch_case(rig, group, batch, n_srcs);
  work.modes = {Mode::kGraph};
  work.blocks = blocks;
  work.most_calls = kMostCapturedCalls;
  work.beside_copy = true;
  // The plain kernel is the first, and CUB cuts for itself.
  for (const ListReader &reader : readers_of(rig, work, batch))
    work.peers.push_back(with_kept_list(rig, reader, batch, work.peers.empty() ? kLongestKeptPiece : SIZE_MAX));
  return work;
}

void add_gpu_lists(Cases &cases, const Rig &rig) {
  add_captured(cases, rig);
  add_flights(cases, rig);
}

// Every contender starts from the same list in ordinary host memory.
void add_gpu_batches(Cases &cases, const Rig &rig, bool quick) {
  const Uploader uploader(rig);
  const auto add = [&](const Batch &batch) {
    Case &work = cases.emplace_back(batch_case(rig, "batch", batch, 1));
    work.modes = {Mode::kWall};
    for (const ListReader &reader : readers_of(rig, work, batch))
      for (const bool through_pinned : {true, false})
        work.peers.push_back(uploader.peer(reader, batch, through_pinned));
    work.peers.push_back(runtime_peer(batch, rig.backend().stream()));
  };
  for (const std::size_t count : sizes_for(quick, 256, {16, 256, 4096, kMostPieces})) {
    if (count == kMostPieces) add(shuffled((count + 5) / 10, 64));
    for (const std::size_t bytes : {std::size_t{64}, 16 * kKiB, 64 * kKiB, std::size_t{0}}) add(shuffled(count, bytes));
  }
}

}  // namespace bench
