// Writes the jobs of an element-wise launch as the kernels read them, with their pointers after the last.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/jobs.hpp"
#include "kernels.hpp"

namespace everyarch::cuda {

// In their alignment to vectors.
inline bool destinations_differ(const ReduceJob &job) {
  return std::any_of(job.dsts + 1, job.dsts + job.n_dsts,
                     [&job](const void *dst) { return is_misaligned_against(dst, job.dsts[0]); });
}

class JobList {
 public:
  using Job = ReduceArguments::Job;

  JobList(Job *jobs, std::size_t n_jobs)
      : jobs_(jobs), n_jobs_wanted_(n_jobs), next_pointer_(n_jobs * ReduceArguments::kPointersForJob) {}

  void add(const ReduceJob &job, const Span &span) {
    jobs_[n_jobs_++] = {span.vectors,
                        span.items,
                        0,
                        static_cast<unsigned>(next_pointer_ + job.n_dsts),
                        static_cast<std::uint16_t>(job.srcs.count),
                        static_cast<std::uint8_t>(span.first_edge - span.vectors),
                        static_cast<std::uint8_t>(span.head_bytes)};
    items_ += span.items;
    warps_ += warps_for(span.items, 1);
    for (std::size_t i = job.n_dsts; i-- > 0;) add_pointer(address(job.dsts[i]) + span.head_bytes);
    for (std::size_t i = 0; i < pointers_for(job.srcs); ++i) add_pointer(pointer_for(job.srcs, i) + span.head_bytes);
  }

  // In vectors that are aligned on the first destination.
  void add(const ReduceJob &job, const Method &method) {
    const std::uintptr_t dst = address(job.dsts[0]);
    const bool realigns = job.srcs.differing_bits(dst) % kVectorBytes != 0;
    add(job,
        make_span(dst, job.bytes, method.stored_bytes, realigns, n_jobs_wanted_ > 1 && job.bytes < kCompactJobBytes));
    realigns_ |= realigns;
    is_plain_ &= !realigns && job.n_dsts == 1 && job.srcs.count <= kWarp;
  }

  // Once all are added. Returns the number of shares.
  std::size_t share_out(unsigned items_in_share) {
    std::size_t shares = 0;
    for (Job *job = jobs_; job != jobs_ + n_jobs_; ++job) {
      job->first_share = shares;
      shares += job->items <= items_in_share ? 1 : divide_up(job->items, items_in_share);
    }
    return shares;
  }

  [[nodiscard]] std::size_t n_jobs() const { return n_jobs_; }
  // Whether all jobs suit the deep kernels' fastest loop.
  [[nodiscard]] bool is_plain() const { return is_plain_; }
  [[nodiscard]] bool realigns() const { return realigns_; }
  // With an item for each thread, and whole warps for each job.
  [[nodiscard]] std::size_t threads() const { return warps_ * kWarp; }
  [[nodiscard]] std::size_t items() const { return items_; }
  [[nodiscard]] std::byte *end() const { return reinterpret_cast<std::byte *>(jobs_) + next_pointer_ * sizeof(void *); }

 private:
  void add_pointer(std::uintptr_t pointer) {
    store_as(end(), pointer);
    ++next_pointer_;
  }

  Job *jobs_;
  std::size_t n_jobs_wanted_;
  std::size_t n_jobs_ = 0;
  std::size_t next_pointer_;
  std::size_t items_ = 0;
  std::size_t warps_ = 0;
  bool realigns_ = false;
  bool is_plain_ = true;
};

}  // namespace everyarch::cuda
