#include "ring.hpp"

namespace everyarch::cuda {

Ring::Ring(CUcontext context)
    : slots_(allocate_pinned_memory(context, kRingSlots * sizeof(RingSlot))),
      finished_blocks_(allocate_device_memory(context, kRingSlots * sizeof(unsigned))) {
  for (std::size_t i = 0; i < kRingSlots; ++i) slots()[i].returned_loans = 0;
}

RingSlot *Ring::free_slot(const RingSlot *after) const {
  for (std::size_t i = after == nullptr ? 0 : index_of(after) + 1; i < kRingSlots; ++i)
    if (__atomic_load_n(&slots()[i].returned_loans, __ATOMIC_ACQUIRE) == loans_[i]) return slots() + i;
  return nullptr;
}

RingLoan Ring::loan_of(RingSlot *slot) const {
  return {slot, reinterpret_cast<unsigned *>(finished_blocks_.get()) + index_of(slot), loans_[index_of(slot)] + 1};
}

}  // namespace everyarch::cuda
