#include "bench/pieces.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "bench/work.hpp"

namespace bench {

Batch shuffled(std::size_t count, std::size_t bytes) {
  std::mt19937_64 random(count);
  const auto between = [&random](std::size_t low, std::size_t high) { return low + random() % (high - low + 1); };
  std::vector<Piece> pieces;
  for (Piece next{0, 0, bytes}; pieces.size() < count; next.dst += next.bytes, next.src += next.bytes) {
    if (bytes == 0) {
      const std::size_t percentile = random() % 100;
      next = {next.dst + between(0, 15), next.src + between(0, 15),
              percentile < 90   ? between(16, 256)
              : percentile < 99 ? between(kKiB, 16 * kKiB)
                                : between(256 * kKiB, kMiB)};
    }
    pieces.push_back(next);
  }
  std::shuffle(pieces.begin(), pieces.end() - 1, random);
  return {std::to_string(count) + (bytes == 0 ? " skewed" : " of " + size_text(bytes)), bytes, "",
          std::make_shared<const std::vector<Piece>>(std::move(pieces))};
}

Batch gathered(const std::string &name, const std::vector<Alike> &pattern, std::size_t repeats) {
  std::vector<Piece> pieces;
  std::size_t end = 0;
  for (std::size_t i = 0; i < repeats; ++i)
    for (const Alike &alike : pattern)
      for (std::size_t k = 0; k < alike.count; ++k, end += alike.bytes) pieces.push_back({end, 0, alike.bytes});

  std::vector<std::size_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937_64(pieces.size()));
  end = 0;
  for (const std::size_t i : order) {
    const std::size_t alignment = pieces[i].bytes >= 512 ? 512 : 16;
    pieces[i].src = (end + alignment - 1) / alignment * alignment;
    end = pieces[i].src + pieces[i].bytes;
  }

  std::string text;
  for (const Alike &alike : pattern) text += (text.empty() ? "pieces=" : "+") + joined({alike.count, alike.bytes});
  return {name, pattern.size() == 1 ? pattern[0].bytes : 0, text + " repeats=" + std::to_string(repeats),
          std::make_shared<const std::vector<Piece>>(std::move(pieces))};
}

Batch gathered(std::size_t count, std::size_t bytes) {
  return gathered(std::to_string(count) + " of " + size_text(bytes), {{count, bytes}}, 1);
}

std::vector<everyarch_copy_item> items_at(const Buffers &at, const Batch &batch, std::size_t most_bytes) {
  std::vector<everyarch_copy_item> items;
  items.reserve(batch.pieces->size());
  for (const Piece &piece : *batch.pieces)
    for (std::size_t done = 0; done < piece.bytes; done += items.back().bytes)
      items.push_back({at.dst + piece.dst + done, static_cast<const std::byte *>(at.srcs[0]) + piece.src + done,
                       std::min(most_bytes, piece.bytes - done)});
  return items;
}

}  // namespace bench
