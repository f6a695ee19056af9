// Pinned memory from which kernels read the descriptors of long batches in place.
#pragma once

#include <array>
#include <cstddef>

#include "kernels.hpp"
#include "owned.hpp"

namespace everyarch::cuda {

// Each slot serves one launch, whose last block hands it back. So no event is needed, and streams do not matter.
class Ring {
 public:
  explicit Ring(CUcontext context);

  // The first that no launch is reading, as it is the likeliest to be in the host's cache; null if there is none.
  [[nodiscard]] RingSlot *free_slot(const RingSlot *after = nullptr) const;
  // For the launch that will read the slot; call lent() once that is enqueued.
  [[nodiscard]] RingLoan loan_of(RingSlot *slot) const;
  void lent(const RingSlot *slot) { ++loans_[index_of(slot)]; }

 private:
  [[nodiscard]] RingSlot *slots() const { return reinterpret_cast<RingSlot *>(slots_.get()); }
  [[nodiscard]] std::size_t index_of(const RingSlot *slot) const { return static_cast<std::size_t>(slot - slots()); }

  Owned<std::byte> slots_;
  Owned<std::byte> finished_blocks_;
  std::array<unsigned, kRingSlots> loans_{};
};

}  // namespace everyarch::cuda
