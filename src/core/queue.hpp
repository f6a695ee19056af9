// What a back end implements. The work that it is given has been checked and is not empty.
#pragma once

#include <cstddef>
#include <memory>

#include "everyarch.h"

namespace everyarch {

struct CopyJob {
  std::byte *dst;
  const std::byte *src;
  std::size_t bytes;
};

struct ReduceJob {
  std::byte *dst;
  const void *const *srcs;
  std::size_t n_srcs;
  std::size_t count;
  std::size_t element_bytes;
  std::size_t reduction;  // an index into the tables of reductions.hpp
};

}  // namespace everyarch

struct everyarch_queue {
  everyarch_queue() = default;
  everyarch_queue(const everyarch_queue &) = delete;
  everyarch_queue &operator=(const everyarch_queue &) = delete;
  virtual ~everyarch_queue() = default;

  virtual void set_stream(CUstream_st *stream) = 0;
  virtual bool is_idle() = 0;
  virtual void wait() = 0;
  virtual void copy(const everyarch::CopyJob &job) = 0;
  virtual void reduce(const everyarch::ReduceJob &job) = 0;
};

namespace everyarch {

std::unique_ptr<everyarch_queue> make_host_queue();
std::unique_ptr<everyarch_queue> make_cuda_queue(int device, CUstream_st *stream);

}  // namespace everyarch
