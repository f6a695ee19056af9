#include "bench/cases.hpp"

#include "support/backend.hpp"

namespace bench {
namespace {

struct Placement {
  const char *name;
  std::size_t dst_offset;
  std::size_t src_offset;
};

struct Element {
  everyarch_type type;
  const char *name;
  std::size_t bytes;
};

// In bytes.
constexpr std::array<Placement, 5> kCopyPlacements{
    {{"aligned", 0, 0}, {"src+1", 0, 1}, {"dst+1", 1, 0}, {"src+4", 0, 4}, {"dst+4", 4, 0}}};
// In elements.
constexpr std::array<Placement, 3> kSumPlacements{{{"aligned", 0, 0}, {"all+1", 1, 1}, {"srcs+1", 0, 1}}};
constexpr std::array<Element, 3> kElements{
    {{EVERYARCH_F32, "f32", 4}, {EVERYARCH_BF16, "bf16", 2}, {EVERYARCH_I32, "i32", 4}}};

Case copy_case(everyarch_queue *queue, const Peers &peers, std::size_t bytes, const Placement &placement) {
  return {"copy",
          size_text(bytes) + " " + placement.name,
          bytes,
          1,
          placement.dst_offset,
          placement.src_offset,
          [=](const Buffers &at) { support::require_ok(everyarch_copy(queue, at.dst, at.srcs[0], bytes)); },
          [&peers, bytes](const Buffers &at) { peers.copy(at.dst, at.srcs[0], bytes); },
          peers.copy_name()};
}

Case sum_case(everyarch_queue *queue, const Peers &peers, const Element &element, const Sum &sum,
              const Placement &placement) {
  const std::size_t bytes = sum.count * element.bytes;
  return {"reduce",
          size_text(bytes) + " " + element.name + " x" + std::to_string(sum.n_srcs) + " " + placement.name,
          bytes,
          sum.n_srcs,
          placement.dst_offset * element.bytes,
          placement.src_offset * element.bytes,
          [=](const Buffers &at) {
            support::require_ok(
                everyarch_reduce(queue, at.dst, at.srcs.data(), sum.n_srcs, sum.count, sum.type, EVERYARCH_SUM));
          },
          [&peers, sum](const Buffers &at) { peers.sum(at, sum); },
          peers.sum_name()};
}

}  // namespace

std::string size_text(std::size_t bytes) {
  if (bytes >= 1U << 30) return std::to_string(bytes >> 30) + " GiB";
  return bytes >= 1U << 20 ? std::to_string(bytes >> 20) + " MiB" : std::to_string(bytes >> 10) + " KiB";
}

std::vector<Case> list_cases(everyarch_queue *queue, const Peers &peers, const std::vector<std::size_t> &sizes) {
  std::vector<Case> cases;
  for (const std::size_t bytes : sizes)
    for (const Placement &placement : kCopyPlacements) cases.push_back(copy_case(queue, peers, bytes, placement));
  for (const std::size_t bytes : sizes)
    for (const Element &element : kElements)
      for (const std::size_t n_srcs : {2U, 4U, 8U})
        for (const Placement &placement : kSumPlacements)
          cases.push_back(sum_case(queue, peers, element, {element.type, n_srcs, bytes / element.bytes}, placement));
  return cases;
}

}  // namespace bench
