// The C++ layer: types are deduced, and failures are exceptions.
#include <cstdint>
#include <everyarch.hpp>
#include <iostream>
#include <vector>

int main() try {
  auto queue = everyarch::Queue::host();
  const std::vector<std::int8_t> a{100, -5, 7};
  const std::vector<std::int8_t> b{90, 120, -7};
  std::vector<std::int8_t> largest(a.size());
  std::int64_t total = 0;

  queue.reduce(largest.data(), {a.data(), b.data()}, a.size(), EVERYARCH_MAX);
  queue.reduce_scalar(&total, largest.data(), largest.size());
  queue.wait();
  std::cout << "total " << total << '\n';
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
