// Random sources and room for results, handed out in rotation so that no cache holds them.
#pragma once

#include "bench/rig.hpp"

namespace bench {

// The sources repeat after this many bytes: whole elements of any type, and no power of two.
inline constexpr std::size_t kPeriod = std::size_t{65537} * 16;

// Repeats the first period of the memory to its end.
void repeat_period(const Rig &rig, std::byte *memory, std::size_t bytes);

class Pools {
 public:
  // Large enough for each of the cases that the free memory allows, and no smaller than `least_bytes`.
  // Unless it `rotates`, a case gets the same buffers each time.
  Pools(const Rig &rig, const Cases &cases, std::size_t least_bytes, bool rotates);

  [[nodiscard]] bool hold(const Case &work) const;
  Buffers next(const Case &work);
  // The aligned memory around a destination, with a margin after it.
  static std::size_t room_of(const Extent &extent);

 private:
  struct Pool {
    std::size_t bytes = 0;
    support::Memory memory{nullptr, nullptr};

    [[nodiscard]] std::byte *buffer(std::size_t turn, const Extent &extent) const;
  };

  Pool sources_;
  Pool destinations_;
  Pool pinned_sources_;
  Pool pinned_destinations_;
  bool rotates_;
  std::size_t turn_ = 0;
};

}  // namespace bench
