// Seeded choices for the tests that sweep shapes. They are the same with every C++ library.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <random>
#include <vector>

#include "harness.hpp"

class Choices {
 public:
  explicit Choices(unsigned seed) : random_(seed) {}

  std::size_t between(std::size_t least, std::size_t most) { return least + random_() % (most - least + 1); }
  bool one_in(std::size_t n) { return between(1, n) == 1; }
  std::size_t among(std::initializer_list<std::size_t> values) { return values.begin()[between(0, values.size() - 1)]; }

  // Each power of two is as likely as any other, and half the sizes are at one or next to it, where tiles end.
  std::size_t size(std::size_t least, std::size_t most) {
    if (most <= least) return least;
    const double share = static_cast<double>(between(0, 1000)) / 1000;
    const double any = std::log2(least) + share * (std::log2(most) - std::log2(least));
    const std::size_t chosen = one_in(2) ? static_cast<std::size_t>(std::exp2(any))
                                         : (std::size_t{1} << std::lround(any)) + among({0, 1, 1, 2}) - 1;
    return std::clamp(chosen, least, most);
  }

  void shuffle(std::vector<std::size_t> &values) {
    for (std::size_t i = 1; i < values.size(); ++i) std::swap(values[i], values[between(0, i)]);
  }

  // Sets the queue's limit on blocks, and returns it.
  std::size_t limit_blocks() {
    const std::size_t blocks = among({0, 0, 0, 1, 3, 32});
    ck_assert_ok(everyarch_queue_set_max_blocks(backend().queue(), blocks));
    return blocks;
  }

 private:
  std::mt19937 random_;
};
