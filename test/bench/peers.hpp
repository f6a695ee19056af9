// What people would use instead of the library on one back end, and the clock that times both.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "bench/work.hpp"

namespace bench {

class Peers {
 public:
  Peers() = default;
  Peers(const Peers &) = delete;
  Peers &operator=(const Peers &) = delete;
  virtual ~Peers() = default;

  [[nodiscard]] virtual const char *copy_name() const = 0;
  [[nodiscard]] virtual const char *sum_name() const = 0;
  virtual void copy(void *dst, const void *src, std::size_t bytes) const = 0;
  // A second way to copy aligned buffers, so that the ceiling does not rest on one.
  virtual void plain_copy(void *dst, const void *src, std::size_t bytes) const = 0;
  virtual void sum(const Buffers &buffers, const Sum &sum) const = 0;

  // Until the work that `start` starts is done.
  [[nodiscard]] virtual double seconds(const std::function<void()> &start) const = 0;
};

std::unique_ptr<Peers> make_host_peers();
std::unique_ptr<Peers> make_cuda_peers(CUstream_st *stream);

}  // namespace bench
