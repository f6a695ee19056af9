#include "harness.hpp"

#include <algorithm>
#include <random>

namespace {

constexpr std::size_t kGuardBytes = 256;
constexpr std::byte kGuard{0xa5};

}  // namespace

support::Backend &backend() {
  // Never destroyed, because the CUDA runtime may be gone before static destructors run.
  static support::Backend *const made = make_backend().release();
  return *made;
}

Suite *suite_of(const char *name, std::initializer_list<Test> tests) {
  Suite *suite = suite_create(name);
  TCase *cases = tcase_create(name);
  // Only against hangs: memory checkers are a hundred times slower than a plain run.
  tcase_set_timeout(cases, 600);
  for (const Test &test : tests) tcase_add_loop_test(cases, test.body, 0, static_cast<int>(test.rows));
  suite_add_tcase(suite, cases);
  return suite;
}

Bytes random_bytes(std::size_t size, unsigned seed) {
  std::minstd_rand random(seed + 1);
  Bytes bytes(size);
  for (std::byte &byte : bytes) byte = static_cast<std::byte>(random() >> 11);
  return bytes;
}

void expect_failure(everyarch_status got, everyarch_status status, const std::string &text) {
  const std::string message = everyarch_last_error();
  ck_assert_msg(got == status, "status %d instead of %d, expecting '%s': %s", got, status, text.c_str(),
                message.c_str());
  ck_assert_msg(message.find(text) != std::string::npos, "'%s' is not in '%s'", text.c_str(), message.c_str());
}

Buffer::Buffer(const Bytes &content, std::size_t offset, Role role)
    : before_(role == kSource && !content.empty() ? offset : kGuardBytes + offset),
      size_(content.size()),
      after_(role == kSource ? 0 : kGuardBytes),
      memory_(role == kOnHost ? backend().allocate_on_host(before_ + size_ + after_)
                              : backend().allocate(before_ + size_ + after_)) {
  Bytes whole(before_ + size_ + after_, kGuard);
  std::copy(content.begin(), content.end(), whole.data() + before_);
  backend().transfer(memory_.get(), whole.data(), whole.size());
}

Bytes Buffer::read() const {
  Bytes whole(before_ + size_ + after_);
  backend().transfer(whole.data(), memory_.get(), whole.size());
  const auto is_guard = [](std::byte byte) { return byte == kGuard; };
  std::byte *first = whole.data() + before_;
  if (!std::all_of(whole.data(), first, is_guard)) ck_abort_msg("bytes before the buffer were written");
  if (!std::all_of(first + size_, first + size_ + after_, is_guard))
    ck_abort_msg("bytes after the buffer were written");
  return {first, first + size_};
}
