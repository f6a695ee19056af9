// What a suite needs in order to run unchanged on either back end.
#pragma once

#include <check.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

#include "bench/support/backend.hpp"

#define ck_assert_ok(call) ck_assert_msg((call) == EVERYARCH_OK, "%s", everyarch_last_error())

using Bytes = std::vector<std::byte>;

// Each suite defines these two; the second gives the bytes of back-end memory that it needs.
Suite *make_suite();
std::size_t memory_needed();

// Each program is linked with on_host.cpp or on_cuda.cpp.
std::unique_ptr<support::Backend> make_backend();

// Made at first use, which is in the test's own process: CUDA does not survive Check's fork.
support::Backend &backend();

struct Test {
  const TTest *body;
  std::size_t rows = 1;
};
Suite *suite_of(const char *name, std::initializer_list<Test> tests);

Bytes random_bytes(std::size_t size, unsigned seed);

// Asserts the status, and that the message contains the text.
void expect_failure(everyarch_status got, everyarch_status status, const std::string &text);

// Back-end memory that starts `offset` bytes past an aligned address.
class Buffer {
 public:
  enum Role {
    kSource,       // has only the offset around it, so that a memory checker sees reads outside it
    kDestination,  // has guard bytes on both sides
    kOnHost        // the same, where the host can reach it too
  };
  Buffer(const Bytes &content, std::size_t offset, Role role);

  [[nodiscard]] std::byte *data() const { return memory_.get() + before_; }
  // Waits for the queue, and fails the test if a guard byte has changed.
  [[nodiscard]] Bytes read() const;

 private:
  std::size_t before_;
  std::size_t size_;
  std::size_t after_;
  support::Memory memory_;
};
