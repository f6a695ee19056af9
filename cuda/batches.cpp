#include "batches.hpp"

#include <iterator>
#include <numeric>
#include <vector>

namespace everyarch::cuda {
namespace {

constexpr std::ptrdiff_t kOneLaunch = CopyBatchArguments::kCapacity;

}  // namespace

Batches::Batches(const Launcher &launcher, GraphMemory &graph_memory)
    : launcher_(launcher),
      graph_memory_(graph_memory),
      from_arguments_{load_kernel(copy_batch_kernel(false), launcher.context()),
                      load_kernel(copy_batch_kernel(true), launcher.context())},
      from_tiles_(load_kernel(copy_tiles_kernel(), launcher.context())),
      resident_warps_(launcher.multiprocessors() * kTileWarpsPerMultiprocessor),
      ring_(launcher.context().handle()) {}

std::size_t Batches::tile_bytes_for(std::size_t n_items) const {
  return 2 * n_items >= resident_warps_ ? kLongTileBytes : kTileBytes;
}

void Batches::copy(const everyarch_copy_item *items, std::size_t n_items) {
  arguments_.n_pieces = 0;
  // Without the empty items at the end, another launch follows whenever items are left.
  Items end = items + n_items;
  while (end != items && end[-1].bytes == 0) --end;
  if (end - items <= kOneLaunch)
    std::for_each(items, end, [this](const auto &item) { add_to_arguments(item); });
  else if (const std::optional<CUgraph> graph = launcher_.capture())
    copy_in_graph(*graph, items, end);
  else
    copy_through_ring(items, end);
  launch_from_arguments(false);
}

bool Batches::copy_if_plain(const everyarch_copy_item *items, std::size_t n_items) {
  if (n_items <= CopyBatchArguments::kCapacity || launcher_.capture()) return false;
  const Ring::Room room = ring_.free_room(n_items, n_items);
  if (room.tiles == nullptr) return false;
  const auto team_shift = write_tiles_if_plain(room.tiles, items, n_items, 2 * tile_bytes_for(n_items));
  if (team_shift) launch_from_ring(room.tiles, n_items, *team_shift, kMostTilesForTeam, false);
  return team_shift.has_value();
}

void Batches::copy_through_ring(Items next, Items end) {
  const std::size_t tile_bytes = tile_bytes_for(static_cast<std::size_t>(end - next));
  while (next != end) {
    const Ring::Room room = end - next > kOneLaunch ? ring_.free_room(1, kRingLaunchTiles) : Ring::Room{};
    if (room.tiles != nullptr)
      next = launch_from(room, next, end, tile_bytes);
    else
      for (const Items stop = next + std::min(end - next, kOneLaunch); next != stop; ++next) add_to_arguments(*next);
  }
}

Batches::Items Batches::launch_from(Ring::Room room, Items next, Items end, std::size_t tile_bytes) {
  const std::size_t most = std::min(room.capacity, static_cast<std::size_t>(end - next));
  if (const auto team_shift = write_tiles_if_plain(room.tiles, next, most, 2 * tile_bytes)) {
    launch_from_ring(room.tiles, most, *team_shift, kMostTilesForTeam, next + most != end || arguments_.n_pieces > 0);
    return next + most;
  }
  Tile *tiles = room.tiles;
  for (const Tile *const last = tiles + room.capacity - kMostTilesForItem; next != end && tiles <= last; ++next) {
    if (next->bytes <= kLargestRingPiece && suits_tiles(*next))
      tiles = write_tiles(tiles, *next, tile_bytes);
    else
      add_to_arguments(*next);
  }
  if (tiles != room.tiles)
    launch_from_ring(room.tiles, static_cast<std::size_t>(tiles - room.tiles), kWarpShift, 1,
                     next != end || arguments_.n_pieces > 0);
  return next;
}

void Batches::launch_from_ring(const Tile *tiles, std::size_t n_tiles, unsigned team_shift, unsigned most_turns,
                               bool call_continues) {
  CopyTilesArguments arguments{
      {{tiles, static_cast<unsigned>(n_tiles), team_shift, 0, 0}}, 1, 0, ring_.loan_of(tiles, n_tiles), call_continues};
  launch_tiles(arguments, most_turns);
  ring_.lent(arguments.loan);
}

// The list is made once and read at every replay, so it pays to cut it finely and to sort it by the size of team.
void Batches::copy_in_graph(CUgraph graph, Items items, Items end) {
  const std::size_t bytes =
      std::accumulate(items, end, std::size_t{0}, [](std::size_t sum, const auto &item) { return sum + item.bytes; });
  const std::size_t warps = std::min(resident_warps_, launcher_.max_blocks() * (kMostBlockThreads / kWarp));
  std::size_t tile_bytes = kShortestGraphTileBytes;
  while (tile_bytes < kLongTileBytes && bytes / tile_bytes > warps * kGraphTilesForWarp) tile_bytes *= 2;

  std::array<std::vector<Tile>, kTeamSizes> groups;  // from the largest team, whose tiles take longest
  for (; items != end; ++items) {
    if (suits_tiles(*items))
      write_tiles(std::back_inserter(groups[kWarpShift - team_shift_for(items->bytes)]), *items, tile_bytes);
    else
      add_to_arguments(*items);
  }
  std::vector<Tile> list;
  for (const auto &group : groups) list.insert(list.end(), group.begin(), group.end());
  if (list.empty()) return;

  CopyTilesArguments arguments{};
  arguments.call_continues = arguments_.n_pieces > 0;
  const auto *tiles =
      reinterpret_cast<const Tile *>(graph_memory_.upload_for(graph, list.data(), list.size() * sizeof(Tile)));
  for (unsigned i = 0; i < kTeamSizes; tiles += groups[i++].size())
    if (!groups[i].empty())
      arguments.groups[arguments.n_groups++] = {tiles, static_cast<unsigned>(groups[i].size()), kWarpShift - i, 0, 0};
  launch_tiles(arguments, kMostGraphTilesForTeam);
}

void Batches::launch_tiles(CopyTilesArguments &arguments, unsigned most_turns) {
  std::size_t threads = 0;
  for (const auto &group : arguments.groups) threads += std::size_t{group.n_tiles} << group.team_shift;
  const bool limited = launcher_.holds_back(threads);
  const unsigned block_threads = limited ? launcher_.grid_for(from_tiles_, threads).block_threads : kBlockThreads;
  const std::size_t turns = std::min<std::size_t>(divide_up(threads, resident_warps_ * kWarp), most_turns);
  for (unsigned i = 0; i < arguments.n_groups; ++i) {
    auto &group = arguments.groups[i];
    // Under a limit, each block gets as many shares as the others, and as few as can be.
    const std::size_t tiles_in_share =
        limited ? divide_up(group.n_tiles, round_up(divide_up(group.n_tiles, block_threads), launcher_.max_blocks()))
                : turns * (block_threads >> group.team_shift);
    group.tiles_in_share = static_cast<unsigned>(tiles_in_share);
    group.first_share = arguments.shares;
    arguments.shares += static_cast<unsigned>(divide_up(group.n_tiles, tiles_in_share));
  }
  launcher_.launch(from_tiles_, {arguments.shares, block_threads, block_threads * unsigned{sizeof(Tile)}}, arguments);
}

void Batches::add_to_arguments(const everyarch_copy_item &item) {
  if (item.bytes == 0) return;
  if (arguments_.n_pieces == CopyBatchArguments::kCapacity) launch_from_arguments(true);
  arguments_.pieces[arguments_.n_pieces++] = item;
}

void Batches::launch_from_arguments(bool call_continues) {
  // So that the warps of a launch can be counted in 31 bits.
  constexpr std::size_t most_warps_for_piece = INT32_MAX / CopyBatchArguments::kCapacity;
  const unsigned n = arguments_.n_pieces;
  if (n == 0) return;
  const auto share_out = [&](unsigned items_for_thread) {
    for (unsigned i = 0; i < n; ++i) {
      const std::size_t warps = warps_for(copy_span(arguments_.pieces[i]).items, items_for_thread);
      arguments_.first_warp[i + 1] =
          arguments_.first_warp[i] + static_cast<unsigned>(std::min(warps, most_warps_for_piece));
    }
    return std::size_t{arguments_.first_warp[n]} * kWarp;
  };
  std::size_t threads = share_out(1);
  const bool limited = launcher_.holds_back(threads);
  if (limited) {
    const std::size_t shares = threads / kFewBlocksVectorsInFlight / (launcher_.max_blocks() * kMostBlockThreads);
    const std::size_t turns = std::clamp<std::size_t>(shares / kFewestSharesWithTurns / 2, 1, kMostDeepTurnsUnderLimit);
    threads = share_out(kFewBlocksVectorsInFlight * static_cast<unsigned>(turns));
  }
  arguments_.call_continues = call_continues;
  const Kernel &kernel = from_arguments_[limited];
  launcher_.launch(kernel, launcher_.grid_for(kernel, threads), &arguments_, arguments_.pieces + n);
  arguments_.n_pieces = 0;
}

}  // namespace everyarch::cuda
