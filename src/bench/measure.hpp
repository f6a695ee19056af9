// Verifies a case, and times its contenders in turns.
#pragma once

#include "bench/pools.hpp"

namespace bench {

struct PeerTime {
  std::string name;
  double seconds = 0;
};

// Seconds a call; 0 for what was not timed.
struct Times {
  double ours = 0;
  double dense_copy = 0;
  std::vector<PeerTime> peers;  // the fastest first, and none that was hopeless

  [[nodiscard]] PeerTime fastest_peer() const { return peers.empty() ? PeerTime{} : peers[0]; }
};

enum class Effort { kQuick, kBrief, kFull };

class Measurer {
 public:
  Measurer(const Rig &rig, Pools &pools, Effort effort) : rig_(rig), pools_(pools), effort_(effort) {}

  // Throws unless the results agree.
  void verify(const Case &work);
  [[nodiscard]] Times time(const Case &work, Mode mode);

 private:
  // Gives seconds a call, each time that it is called.
  std::function<double()> sampler(const Case &work, const Contender &who, Mode mode, std::size_t calls);

  const Rig &rig_;
  Pools &pools_;
  Effort effort_;
};

}  // namespace bench
