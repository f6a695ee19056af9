#include "core/queue.hpp"

#include <cstring>

#include "core/failure.hpp"
#include "cpu/float_modes.hpp"
#include "cpu/reduce.hpp"

namespace everyarch {
namespace {

class HostQueue final : public everyarch_queue {
 public:
  void set_stream(CUstream_st * /*stream*/) override {
    refuse("a host queue has no stream. Create the queue with everyarch_queue_create_cuda.");
  }
  bool is_idle() override { return true; }
  void wait() override {}

  void copy(const CopyJob &job) override { std::memcpy(job.dst, job.src, job.bytes); }

  void reduce(const ReduceJob &job) override {
    const cpu::DefaultFloatModes modes;
    loops_[job.reduction](job);
  }

 private:
  const cpu::ReduceLoop *loops_ = cpu::reduce_loops_for_this_cpu();
};

}  // namespace

std::unique_ptr<everyarch_queue> make_host_queue() { return std::make_unique<HostQueue>(); }

}  // namespace everyarch
