#include "launcher.hpp"

#include <atomic>

#include "core/failure.hpp"
#include "driver.hpp"

namespace everyarch::cuda {
namespace {

// Not std::thread::id, which a new thread can inherit from one that has ended.
std::uint64_t this_thread() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t number = ++threads;
  return number;
}

}  // namespace

Launcher::Launcher(int device, CUstream stream)
    : context_(device, stream), stream_(stream), stream_thread_(this_thread()) {}

CUstream Launcher::stream() const {
  if (stream_ == CU_STREAM_PER_THREAD && this_thread() != stream_thread_)
    refuse("the queue is on another thread's cudaStreamPerThread. Call everyarch_queue_set_stream from this one.");
  return stream_;
}

void Launcher::set_stream(CUstream stream) {
  if (!is_special(stream) && context_of(stream) != context_.handle())
    refuse("the stream belongs to another device or context than the queue. Create a queue for it.");
  stream_ = stream;
  stream_thread_ = this_thread();
}

void Launcher::launch(CUfunction kernel, void *arguments, std::size_t blocks_per_job, unsigned jobs) const {
  const auto blocks = static_cast<unsigned>(std::min(blocks_per_job, max_blocks_ / jobs));
  const CurrentContext current(context_.handle());
  check(driver().launch(kernel, blocks, jobs, 1, kBlockThreads, 1, 1, 0, stream(), &arguments, nullptr),
        "launching the kernel");
}

}  // namespace everyarch::cuda
