// Turns a batch of copies into launches.
#pragma once

#include <array>

#include "graph_memory.hpp"
#include "kernels.hpp"
#include "launcher.hpp"
#include "ring.hpp"

namespace everyarch::cuda {

// A short list travels in the arguments. A long one is cut into tiles, which lie in the ring or in a graph's memory.
class Batches {
 public:
  Batches(const Launcher &launcher, GraphMemory &graph_memory);

  void copy(const everyarch_copy_item *items, std::size_t n_items);
  // For a long batch of short, sound pieces that the ring has room for.
  bool copy_if_plain(const everyarch_copy_item *items, std::size_t n_items);

 private:
  using Items = const everyarch_copy_item *;

  [[nodiscard]] std::size_t tile_bytes_for(std::size_t n_items) const;
  void copy_through_ring(Items next, Items end);
  // Returns the first item that did not fit.
  Items launch_from(Ring::Room room, Items next, Items end, std::size_t tile_bytes);
  void launch_from_ring(const Tile *tiles, std::size_t n_tiles, unsigned team_shift, unsigned most_turns,
                        bool call_continues);
  void copy_in_graph(CUgraph graph, Items items, Items end);
  // Fills in the shares.
  void launch_tiles(CopyTilesArguments &arguments, unsigned most_turns);
  void add_to_arguments(const everyarch_copy_item &item);
  void launch_from_arguments(bool call_continues);

  const Launcher &launcher_;
  GraphMemory &graph_memory_;
  std::array<Kernel, 2> from_arguments_;  // the second is for few blocks
  Kernel from_tiles_;
  std::size_t resident_warps_;
  Ring ring_;
  CopyBatchArguments arguments_{};
};

}  // namespace everyarch::cuda
