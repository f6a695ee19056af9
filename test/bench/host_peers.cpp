#include <chrono>
#include <cstdint>
#include <cstring>

#include "bench/peers.hpp"

namespace bench {
namespace {

template <class T>
struct Native {
  using Stored = T;
  static T load(T value) { return value; }
  static T store(T value) { return value; }
};

// The benchmark's data has no NaNs.
struct Bfloat {
  using Stored = std::uint16_t;
  static float load(Stored value) {
    const std::uint32_t bits = value * 0x10000U;
    float wide = 0;
    std::memcpy(&wide, &bits, sizeof wide);
    return wide;
  }
  static Stored store(float value) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return static_cast<Stored>((bits + 0x7fff + bits / 0x10000 % 2) / 0x10000);
  }
};

template <class Element, std::size_t Sources>
void plain_loop(const Buffers buffers, std::size_t count) {
  using Stored = typename Element::Stored;
  auto *__restrict dst = reinterpret_cast<Stored *>(buffers.dst);
  for (std::size_t i = 0; i < count; ++i) {
    auto total = Element::load(static_cast<const Stored *>(buffers.srcs[0])[i]);
#pragma GCC unroll 8
    for (std::size_t k = 1; k < Sources; ++k) total += Element::load(static_cast<const Stored *>(buffers.srcs[k])[i]);
    dst[i] = Element::store(total);
  }
}

template <class Element>
void plain_loop(const Buffers &buffers, const Sum &sum) {
  if (sum.n_srcs == 2) plain_loop<Element, 2>(buffers, sum.count);
  if (sum.n_srcs == 4) plain_loop<Element, 4>(buffers, sum.count);
  if (sum.n_srcs == 8) plain_loop<Element, 8>(buffers, sum.count);
}

class HostPeers final : public Peers {
 public:
  [[nodiscard]] const char *copy_name() const override { return "memcpy"; }
  [[nodiscard]] const char *sum_name() const override { return "plain loop"; }

  void copy(void *dst, const void *src, std::size_t bytes) const override { std::memcpy(dst, src, bytes); }

  void plain_copy(void *dst, const void *src, std::size_t bytes) const override {
    plain_loop<Native<std::uint32_t>, 1>({static_cast<std::byte *>(dst), {src}}, bytes / 4);
  }

  void sum(const Buffers &buffers, const Sum &sum) const override {
    if (sum.type == EVERYARCH_F32) plain_loop<Native<float>>(buffers, sum);
    if (sum.type == EVERYARCH_BF16) plain_loop<Bfloat>(buffers, sum);
    if (sum.type == EVERYARCH_I32) plain_loop<Native<std::uint32_t>>(buffers, sum);
  }

  [[nodiscard]] double seconds(const std::function<void()> &start) const override {
    const auto before = std::chrono::steady_clock::now();
    start();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
  }
};

}  // namespace

std::unique_ptr<Peers> make_host_peers() { return std::make_unique<HostPeers>(); }

}  // namespace bench
