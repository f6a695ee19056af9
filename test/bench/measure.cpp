#include "bench/measure.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

namespace bench {
namespace {

// Between buffers: room for their offsets, and keeps them aligned.
constexpr std::size_t kGap = 4096;

support::Memory allocate(const support::Backend &backend, std::size_t bytes) {
  if (backend.free_bytes() < bytes)
    throw std::runtime_error("this run needs a further " + std::to_string(bytes >> 20) +
                             " MiB, which is not free. Try --quick.");
  return backend.allocate(bytes);
}

// Every 16 bits are a bf16 of either sign between 2^-7 and 2, so the same bytes are ordinary f32s too.
void fill_randomly(const support::Backend &backend, std::byte *memory, std::size_t bytes) {
  std::mt19937_64 random(bytes);
  std::vector<std::uint64_t> words(1 << 20);
  const std::size_t chunk = words.size() * sizeof words[0];
  for (std::size_t at = 0; at < bytes; at += chunk) {
    for (std::uint64_t &word : words) word = (random() & 0x83ff83ff83ff83ff) | 0x3c003c003c003c00;
    backend.transfer(memory + at, words.data(), std::min(chunk, bytes - at));
  }
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

Measurer::Measurer(const support::Backend &backend, const Peers &peers, const Effort &effort,
                   std::size_t largest_buffer)
    : backend_(backend),
      peers_(peers),
      effort_(effort),
      source_bytes_(std::max(2 * effort.pool_bytes, kMostSources * largest_buffer) + kMostSources * kGap),
      destination_bytes_(effort.pool_bytes + kMostSources * kGap),
      sources_(allocate(backend, source_bytes_)),
      destinations_(allocate(backend, destination_bytes_)) {
  fill_randomly(backend_, sources_.get(), source_bytes_);
  fill_randomly(backend_, destinations_.get(), destination_bytes_);
}

Buffers Measurer::next_buffers(const Case &work) {
  const std::size_t pitch = work.bytes + kGap;
  Buffers buffers{destinations_.get() + turn_ % (destination_bytes_ / pitch) * pitch + work.dst_offset, {}};
  for (std::size_t i = 0; i < work.n_srcs; ++i)
    buffers.srcs.at(i) = sources_.get() + (turn_ * work.n_srcs + i) % (source_bytes_ / pitch) * pitch + work.src_offset;
  ++turn_;
  return buffers;
}

double Measurer::copy_ceiling() {
  const std::size_t bytes = effort_.pool_bytes;
  const Times times =
      time({"", "", bytes, 1, 0, 0, [&](const Buffers &at) { peers_.plain_copy(at.dst, at.srcs[0], bytes); },
            [&](const Buffers &at) { peers_.copy(at.dst, at.srcs[0], bytes); }, ""});
  return 2 * static_cast<double>(bytes) / std::min(times.ours, times.peer);
}

void Measurer::verify(const Case &work) {
  const Buffers buffers = next_buffers(work);
  const auto result_of = [&](const Action &action, unsigned char poison) {
    std::vector<unsigned char> bytes(work.bytes, poison);
    backend_.transfer(buffers.dst, bytes.data(), bytes.size());
    action(buffers);
    backend_.transfer(bytes.data(), buffers.dst, bytes.size());
    return bytes;
  };
  // With different poison, a byte that neither writes is a difference too.
  if (result_of(work.ours, 0x00) != result_of(work.peer, 0xff))
    throw std::runtime_error(work.group + " " + work.name + ": the result differs from that of " + work.peer_name +
                             ".");
}

Times Measurer::time(const Case &work) {
  const auto seconds_a_call = [&](const Action &action, std::size_t calls) {
    const double seconds = peers_.seconds([&] {
      for (std::size_t i = 0; i < calls; ++i) action(next_buffers(work));
    });
    return seconds / static_cast<double>(calls);
  };
  const double estimate = std::min(seconds_a_call(work.ours, 1), seconds_a_call(work.peer, 1));
  const auto calls = static_cast<std::size_t>(std::clamp(effort_.sample_seconds / estimate, 1.0, 1000.0));

  // In turns, so that a drift in clocks or load falls on both.
  std::vector<double> ours;
  std::vector<double> peer;
  for (std::size_t sample = 0; sample < effort_.samples; ++sample) {
    ours.push_back(seconds_a_call(work.ours, calls));
    peer.push_back(seconds_a_call(work.peer, calls));
  }
  return {median(ours), median(peer)};
}

}  // namespace bench
