#include "bench/measure.hpp"

#include <algorithm>
#include <cmath>

#include "bench/elements.hpp"

namespace bench {
namespace {

// As a float of any width it is an ordinary number, which work in place needs.
constexpr unsigned char kPoison = 0x3d;
// For a result of one repeated byte, which may happen to be the first.
constexpr unsigned char kOtherPoison = 0x3e;

struct Budget {
  // A sample is long against the clock's own cost, but has fewer calls than would fill the driver's queue.
  double sample_seconds;
  double most_calls;
  // Short samples are the noisy ones, so there are as many as fit in this time.
  double contender_seconds;
  double fewest_samples;
  double most_samples;
};
// For each Effort.
constexpr std::array<Budget, 3> kBudgets{
    {{0.004, 20, 0.06, 3, 3}, {0.001, 200, 0.008, 5, 15}, {0.004, 200, 0.06, 9, 61}}};
constexpr double kMostWallCalls = 20;
// A peer that starts this many times slower than another will not be the fastest.
constexpr double kHopeless = 3;
// However slow a contender is, it stops once it has had this many samples and this many times its share of time.
constexpr std::size_t kSamplesWhenSlow = 3;
constexpr double kPatience = 5;

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Entrant {
  const Case *work;
  const Contender *who;
  double estimate;
  std::function<double()> sample = {};  // NOLINT(readability-redundant-member-init): for g++ -Wextra
  std::vector<double> samples = {};     // NOLINT(readability-redundant-member-init): for g++ -Wextra
  double seconds_spent = 0;
  double calls = 0;
};

// The real and the imaginary part of a result of the case's total_type.
std::array<double, 2> read_total(const Rig &rig, const Case &work, const std::byte *dst) {
  const auto read = [&](auto part) {
    std::array<decltype(part), 2> parts{};
    rig.backend().transfer(parts.data(), dst, element_of(work.total_type).bytes);
    return std::array<double, 2>{parts[0], parts[1]};
  };
  return work.total_type == EVERYARCH_F32 || work.total_type == EVERYARCH_C64 ? read(0.0F) : read(0.0);
}

}  // namespace

void Measurer::verify(const Case &work) {
  support::require_ok(everyarch_queue_set_max_blocks(rig_.queue(), work.blocks));
  const Buffers at = pools_.next(work);
  std::byte *const room = at.dst - work.dst.offset;
  unsigned char poison = kPoison;
  const auto digest_after = [&](const Call &call) {
    rig_.fill(room, Pools::room_of(work.dst), poison);
    call();
    return rig_.digest(room, Pools::room_of(work.dst));
  };
  std::uint64_t ours = 0;
  const auto writes_over = [&](unsigned char value) {
    poison = value;
    const std::uint64_t untouched = digest_after([] {});
    ours = digest_after(work.ours.prepare(at));
    return ours != untouched;
  };
  if (!writes_over(kPoison) && !writes_over(kOtherPoison)) throw std::runtime_error("no result was written.");
  if (std::count(work.modes.begin(), work.modes.end(), Mode::kGraph) != 0 &&
      digest_after(rig_.stopwatch(Mode::kGraph, {work.ours.prepare(at)})) != ours)
    throw std::runtime_error("the result differs in a graph.");
  const std::array<double, 2> our_total = read_total(rig_, work, at.dst);
  const auto is_near = [&](const std::array<double, 2> &total) {
    return std::abs(total[0] - our_total[0]) <= work.tolerance && std::abs(total[1] - our_total[1]) <= work.tolerance;
  };
  for (const Contender &other : work.reference.prepare ? std::vector{work.reference} : work.peers)
    if (digest_after(other.prepare(at)) != ours && !(work.tolerance > 0 && is_near(read_total(rig_, work, at.dst))))
      throw std::runtime_error("the result differs from that of " + other.name + ".");
}

std::function<double()> Measurer::sampler(const Case &work, const Contender &who, Mode mode, std::size_t calls) {
  const auto n = static_cast<double>(calls);
  if (mode == Mode::kWall)
    return [=, &work, &who] {
      double seconds = 0;
      for (std::size_t i = 0; i < calls; ++i)
        seconds += host_seconds([this, call = who.prepare(pools_.next(work))] {
          call();
          support::require_ok(everyarch_queue_wait(rig_.queue()));
        });
      return seconds / n;
    };
  const auto stopwatch = [=, &work, &who] {
    std::vector<Call> prepared(calls);
    for (Call &call : prepared) call = who.prepare(pools_.next(work));
    return rig_.stopwatch(mode, std::move(prepared));
  };
  if (mode == Mode::kGraph) return [n, replay = stopwatch()] { return replay() / n; };
  return [=] { return stopwatch()() / n; };
}

Times Measurer::time(const Case &work, Mode mode) {
  support::require_ok(everyarch_queue_set_max_blocks(rig_.queue(), work.blocks));
  const Budget &budget = kBudgets.at(static_cast<std::size_t>(effort_));
  const auto enter = [&](const Case &its_work, const Contender &who) {
    const auto once = sampler(its_work, who, mode, 1);
    const double first = once();
    return Entrant{&its_work, &who, first > budget.contender_seconds ? first : std::min({first, once(), once()})};
  };
  std::vector<Entrant> entrants;
  double best = HUGE_VAL;
  for (const Contender &peer : work.peers) best = std::min(best, entrants.emplace_back(enter(work, peer)).estimate);
  entrants.erase(std::remove_if(entrants.begin(), entrants.end(),
                                [=](const Entrant &peer) { return peer.estimate > kHopeless * best; }),
                 entrants.end());
  if (work.ours.prepare) best = std::min(best, entrants.emplace_back(enter(work, work.ours)).estimate);
  Case copy;
  if (work.beside_copy) {
    copy.dst.bytes = copy.src.bytes = work.copy_bytes();
    copy.ours = rig_.dense_copy(work.copy_bytes(), work.blocks);
    entrants.push_back(enter(copy, copy.ours));
  }

  const auto calls_for = [&](double seconds) {
    const auto own_limit = static_cast<double>(work.most_calls);
    if (mode == Mode::kHeldStream || mode == Mode::kHeldEnqueue) return own_limit;
    const double most = mode == Mode::kWall ? kMostWallCalls : budget.most_calls;
    return std::clamp(std::ceil(budget.sample_seconds / seconds), 1.0,
                      own_limit != 0 ? std::min(own_limit, most) : most);
  };
  // All make equally many calls, but for one that is far slower or faster.
  for (Entrant &entrant : entrants) {
    entrant.calls = calls_for(std::clamp(best, entrant.estimate / kHopeless, entrant.estimate * kHopeless));
    entrant.sample = sampler(*entrant.work, *entrant.who, mode, static_cast<std::size_t>(entrant.calls));
  }
  const auto samples = static_cast<std::size_t>(
      std::clamp(budget.contender_seconds / (calls_for(best) * best), budget.fewest_samples, budget.most_samples));
  // In turns, so that a drift in clocks or load falls on all.
  for (std::size_t i = 0; i < samples; ++i)
    for (Entrant &entrant : entrants)
      if (i < kSamplesWhenSlow || entrant.seconds_spent < kPatience * budget.contender_seconds)
        entrant.seconds_spent += entrant.calls * entrant.samples.emplace_back(entrant.sample());

  Times times;
  for (const Entrant &entrant : entrants) {
    const double seconds = median(entrant.samples);
    if (entrant.who == &work.ours)
      times.ours = seconds;
    else if (entrant.who == &copy.ours)
      times.dense_copy = seconds;
    else
      times.peers.push_back({entrant.who->name, seconds});
  }
  std::sort(times.peers.begin(), times.peers.end(),
            [](const PeerTime &a, const PeerTime &b) { return a.seconds < b.seconds; });
  return times;
}

}  // namespace bench
