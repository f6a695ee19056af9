#include "bench/pools.hpp"

#include <algorithm>
#include <random>

namespace bench {
namespace {

// What a case needs on one side, or the dense copy beside it.
std::size_t need_of(const Case &work, const Extent &extent, std::size_t n_buffers) {
  return std::max(n_buffers * Pools::room_of(extent), Pools::room_of({work.copy_bytes()}));
}

}  // namespace

void repeat_period(const Rig &rig, std::byte *memory, std::size_t bytes) {
  for (std::size_t done = kPeriod; done < bytes; done *= 2)
    rig.backend().transfer(memory + done, memory, std::min(done, bytes - done));
}

std::size_t Pools::room_of(const Extent &extent) {
  constexpr std::size_t page = 4096;
  return (extent.offset + extent.bytes) / page * page + page;
}

std::byte *Pools::Pool::buffer(std::size_t turn, const Extent &extent) const {
  const std::size_t room = room_of(extent);
  const std::size_t step = extent.step != 0 ? extent.step : room;
  return memory.get() + turn % ((bytes - room) / step + 1) * step + extent.offset;
}

Pools::Pools(const Rig &rig, const Cases &cases, std::size_t least_bytes, bool rotates)
    : sources_{least_bytes}, destinations_{least_bytes}, rotates_(rotates) {
  const std::size_t usable = rig.backend().free_bytes() / 10 * 9;
  if (2 * least_bytes > usable)
    throw std::runtime_error("this run needs " + size_text(2 * least_bytes) + " of free memory. Try --quick.");
  for (const Case &work : cases) {
    const std::size_t sources = std::max(sources_.bytes, need_of(work, work.src, work.n_srcs));
    const std::size_t destinations = std::max(destinations_.bytes, need_of(work, work.dst, 1));
    if (sources + destinations > usable) continue;
    sources_.bytes = sources;
    destinations_.bytes = destinations;
    if (work.src.pinned) pinned_sources_.bytes = std::max(pinned_sources_.bytes, work.n_srcs * room_of(work.src));
    if (work.dst.pinned) pinned_destinations_.bytes = std::max(pinned_destinations_.bytes, room_of(work.dst));
  }
  for (Pool *pool : {&sources_, &destinations_}) pool->memory = rig.backend().allocate(pool->bytes);
  for (Pool *pool : {&pinned_sources_, &pinned_destinations_})
    if (pool->bytes != 0) pool->memory = rig.backend().allocate_on_host(pool->bytes);
  rig.fill(destinations_.memory.get(), destinations_.bytes, 0);

  // As floats of any width these are finite, and so are the sums and products of a few.
  // The zeros give logical operators something to find.
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> words(kPeriod / sizeof(std::uint64_t));
  for (std::uint64_t &word : words) word = random() % 8 == 0 ? 0 : (random() & 0x83bf83bf83bf83bf) | 0x3c003c003c003c00;
  rig.backend().transfer(sources_.memory.get(), words.data(), kPeriod);
  repeat_period(rig, sources_.memory.get(), sources_.bytes);
  if (pinned_sources_.bytes != 0)
    rig.backend().transfer(pinned_sources_.memory.get(), sources_.memory.get(), pinned_sources_.bytes);
}

bool Pools::hold(const Case &work) const {
  return need_of(work, work.src, work.n_srcs) <= sources_.bytes && need_of(work, work.dst, 1) <= destinations_.bytes;
}

Buffers Pools::next(const Case &work) {
  Buffers buffers{(work.dst.pinned ? pinned_destinations_ : destinations_).buffer(turn_, work.dst), {}};
  for (std::size_t i = 0; i < work.n_srcs; ++i)
    buffers.srcs.at(i) = (work.src.pinned ? pinned_sources_ : sources_).buffer(turn_ * work.n_srcs + i, work.src);
  if (rotates_) ++turn_;
  return buffers;
}

}  // namespace bench
