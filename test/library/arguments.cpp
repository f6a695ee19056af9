// Bad input gets a status and a sentence, and nothing is written.
#include <array>
#include <cstdint>
#include <thread>

#include "harness.hpp"

namespace {

void expect_refusal(everyarch_status got, const std::string &text) {
  expect_failure(got, EVERYARCH_ERROR_INVALID_ARGUMENT, text);
}

START_TEST(bad_copies) {
  const Bytes content = random_bytes(256, 1);
  const Buffer buffer(content, 0, Buffer::kDestination);
  std::byte *const at = buffer.data();
  everyarch_queue *const queue = backend().queue();
  expect_refusal(everyarch_copy(nullptr, at, at + 128, 8), "everyarch_copy: queue is NULL");
  expect_refusal(everyarch_copy(queue, nullptr, at, 8), "dst is NULL");
  expect_refusal(everyarch_copy(queue, at, nullptr, 8), "src is NULL");
  expect_refusal(everyarch_copy(queue, at, at, 8), "overlap");
  expect_refusal(everyarch_copy(queue, at, at + 7, 8), "overlap");
  expect_refusal(everyarch_copy(queue, at + 7, at, 8), "overlap");
  expect_refusal(everyarch_copy(queue, at, at + 128, SIZE_MAX), "address space");
  ck_assert(buffer.read() == content);
}
END_TEST

START_TEST(bad_reductions) {
  const Bytes content = random_bytes(256, 1);
  const Buffer buffer(content, 0, Buffer::kDestination);
  std::byte *const at = buffer.data();
  everyarch_queue *const queue = backend().queue();
  const auto sum = [&](void *dst, const void *second, std::size_t count) {
    const std::array<const void *, 2> srcs{at + 64, second};
    return everyarch_reduce(queue, dst, srcs.data(), 2, count, EVERYARCH_F32, EVERYARCH_SUM);
  };
  expect_refusal(sum(nullptr, at + 128, 4), "dst is NULL");
  expect_refusal(sum(at, nullptr, 4), "srcs[1] is NULL");
  expect_refusal(sum(at + 2, at + 128, 4), "not aligned");
  expect_refusal(sum(at, at + 129, 4), "srcs[1]");
  expect_refusal(sum(at, at + 12, 4), "overlap");
  expect_refusal(sum(at + 76, at + 128, 4), "overlap");
  expect_refusal(sum(at, at + 128, SIZE_MAX / 4 + 2), "overflows");
  expect_refusal(sum(at, at + 128, SIZE_MAX / 4), "address space");

  const std::vector<const void *> srcs(EVERYARCH_MAX_SOURCES + 1, at + 64);
  expect_refusal(everyarch_reduce(nullptr, at, srcs.data(), 2, 4, EVERYARCH_F32, EVERYARCH_SUM), "queue is NULL");
  expect_refusal(everyarch_reduce(queue, at, nullptr, 2, 4, EVERYARCH_F32, EVERYARCH_SUM), "srcs is NULL");
  expect_refusal(everyarch_reduce(queue, at, srcs.data(), 0, 4, EVERYARCH_F32, EVERYARCH_SUM), "1 to 256");
  expect_refusal(everyarch_reduce(queue, at, srcs.data(), srcs.size(), 4, EVERYARCH_F32, EVERYARCH_SUM), "1 to 256");
  for (const int unknown : {-1, 0, 99}) {
    expect_refusal(everyarch_reduce(queue, at, srcs.data(), 2, 4, static_cast<everyarch_type>(unknown), EVERYARCH_SUM),
                   std::to_string(unknown) + " is no everyarch_type");
    expect_refusal(everyarch_reduce(queue, at, srcs.data(), 2, 0, EVERYARCH_F32, static_cast<everyarch_op>(unknown)),
                   std::to_string(unknown) + " is no everyarch_op");
  }
  ck_assert(buffer.read() == content);
}
END_TEST

START_TEST(empty_work_needs_no_pointers) {
  ck_assert_ok(everyarch_copy(backend().queue(), nullptr, nullptr, 0));
  ck_assert_ok(everyarch_reduce(backend().queue(), nullptr, nullptr, 2, 0, EVERYARCH_BF16, EVERYARCH_MAX));
  ck_assert_ok(everyarch_queue_wait(backend().queue()));
  ck_assert_ok(everyarch_queue_test(backend().queue()));
}
END_TEST

START_TEST(bad_queues) {
  expect_refusal(everyarch_queue_create_host(nullptr), "queue is NULL");
  expect_refusal(everyarch_queue_create_cuda(nullptr, 0, nullptr), "queue is NULL");
  expect_refusal(everyarch_queue_set_stream(nullptr, nullptr), "queue is NULL");
  expect_refusal(everyarch_queue_test(nullptr), "queue is NULL");
  expect_refusal(everyarch_queue_wait(nullptr), "queue is NULL");
  everyarch_queue_destroy(nullptr);

  const auto host = support::make_host_backend();
  expect_refusal(everyarch_queue_set_stream(host->queue(), nullptr), "host queue has no stream");
  everyarch_queue *queue = host->queue();
  ck_assert_int_gt(everyarch_queue_create_cuda(&queue, -1, nullptr), EVERYARCH_PENDING);
  ck_assert_ptr_null(queue);
}
END_TEST

START_TEST(each_thread_has_its_own_last_error) {
  expect_refusal(everyarch_queue_wait(nullptr), "everyarch_queue_wait");
  std::string before;
  std::thread([&before] {
    before = everyarch_last_error();
    everyarch_queue_test(nullptr);
  }).join();
  ck_assert_str_eq(before.c_str(), "");
  expect_refusal(EVERYARCH_ERROR_INVALID_ARGUMENT, "everyarch_queue_wait");
}
END_TEST

}  // namespace

std::size_t memory_needed() { return 0; }

Suite *make_suite() {
  return suite_of("arguments", {{bad_copies},
                                {bad_reductions},
                                {empty_work_needs_no_pointers},
                                {bad_queues},
                                {each_thread_has_its_own_last_error}});
}
