// Verifies and times cases on random data, moving through more memory than any cache holds.
#pragma once

#include <cstddef>
#include <utility>

#include "bench/cases.hpp"
#include "support/backend.hpp"

namespace bench {

struct Effort {
  std::size_t pool_bytes;  // of destinations; the sources get twice as much, or what the largest case needs
  double sample_seconds;
  std::size_t samples;
};

// Seconds a call.
struct Times {
  double ours;
  double peer;
};

class Measurer {
 public:
  Measurer(const support::Backend &backend, const Peers &peers, const Effort &effort, std::size_t largest_buffer);

  // Bytes read plus written a second, by the faster of the peers' two copies of the whole pool.
  [[nodiscard]] double copy_ceiling();
  // Throws unless our result equals the peer's, byte for byte.
  void verify(const Case &work);
  [[nodiscard]] Times time(const Case &work);

 private:
  Buffers next_buffers(const Case &work);

  const support::Backend &backend_;
  const Peers &peers_;
  Effort effort_;
  std::size_t source_bytes_;
  std::size_t destination_bytes_;
  support::Memory sources_;
  support::Memory destinations_;
  std::size_t turn_ = 0;
};

}  // namespace bench
