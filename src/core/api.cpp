// The C boundary: nothing but a status crosses it.
#include <config.h>

#include <array>
#include <cstdio>
#include <new>

#include "core/buffer_checks.hpp"
#include "core/copy_checks.hpp"
#include "core/failure.hpp"
#include "core/queue.hpp"
#include "core/reduce_checks.hpp"
#include "everyarch.h"

namespace everyarch {
namespace {

// Fixed in size, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> last_error;

everyarch_status report(everyarch_status status, const char *function, const char *sentence) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, sentence));
  return status;
}

template <class Body>
everyarch_status guarded(const char *function, Body body) {
  try {
    body();
    return EVERYARCH_OK;
  } catch (const Failure &failure) {
    return report(failure.status(), function, failure.what());
  } catch (const std::bad_alloc &) {
    return report(EVERYARCH_ERROR_OUT_OF_MEMORY, function, "out of host memory.");
  }
}

everyarch_queue &existing(everyarch_queue *queue) {
  if (queue == nullptr) refuse("queue is NULL. Create one first.");
  return *queue;
}

template <class Make>
everyarch_status create(const char *function, everyarch_queue **queue, Make make) {
  return guarded(function, [&] {
    if (queue == nullptr) refuse("queue is NULL. Pass the address of the pointer to fill.");
    *queue = nullptr;
    *queue = make().release();
  });
}

}  // namespace

#ifndef HAVE_NVCC
std::unique_ptr<everyarch_queue> make_cuda_queue(int /*device*/, CUstream_st * /*stream*/) {
  fail(EVERYARCH_ERROR_UNSUPPORTED, "this library was built without CUDA. Configure it with --with-cuda.");
}
#endif

}  // namespace everyarch

using everyarch::existing;
using everyarch::guarded;

everyarch_status everyarch_queue_create_host(everyarch_queue **queue) {
  return everyarch::create(__func__, queue, everyarch::make_host_queue);
}

everyarch_status everyarch_queue_create_cuda(everyarch_queue **queue, int device, CUstream_st *stream) {
  return everyarch::create(__func__, queue, [&] { return everyarch::make_cuda_queue(device, stream); });
}

everyarch_status everyarch_queue_set_stream(everyarch_queue *queue, CUstream_st *stream) {
  return guarded(__func__, [&] { existing(queue).set_stream(stream); });
}

everyarch_status everyarch_queue_set_max_blocks(everyarch_queue *queue, size_t blocks) {
  return guarded(__func__, [&] { existing(queue).set_max_blocks(blocks); });
}

everyarch_status everyarch_queue_test(everyarch_queue *queue) {
  bool pending = false;
  const everyarch_status status = guarded(__func__, [&] { pending = !existing(queue).is_idle(); });
  return pending ? EVERYARCH_PENDING : status;
}

everyarch_status everyarch_queue_wait(everyarch_queue *queue) {
  return guarded(__func__, [&] { existing(queue).wait(); });
}

void everyarch_queue_destroy(everyarch_queue *queue) { delete queue; }

everyarch_status everyarch_copy(everyarch_queue *queue, void *dst, const void *src, size_t bytes) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    everyarch::check_copy({dst, src, bytes});
    if (bytes != 0) target.copy({dst, src, bytes});
  });
}

everyarch_status everyarch_copy_strided(everyarch_queue *queue, void *dst, const ptrdiff_t *dst_strides,
                                        const void *src, const ptrdiff_t *src_strides, const size_t *extents,
                                        size_t n_dims, size_t element_bytes) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    const auto job =
        everyarch::checked_strided_copy(dst, dst_strides, src, src_strides, extents, n_dims, element_bytes);
    if (job.row_bytes == 0) return;
    if (job.n_dims == 0)
      target.copy({job.dst, job.src, job.row_bytes});
    else
      target.copy_strided(job);
  });
}

everyarch_status everyarch_copy_batch(everyarch_queue *queue, const everyarch_copy_item *items, size_t n_items) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    everyarch::check_list(items, n_items);
    if (target.copy_batch_if_plain(items, n_items)) return;
    everyarch::check_copies(items, n_items);
    target.copy_batch(items, n_items);
  });
}

everyarch_status everyarch_reduce(everyarch_queue *queue, void *dst, const void *const *srcs, size_t n_srcs,
                                  size_t count, everyarch_type type, everyarch_op op) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    const everyarch_reduce_item item{dst, srcs, n_srcs, count};
    const everyarch::Method method = everyarch::checked_method(type, op);
    const everyarch::ReduceJob job = everyarch::checked_reduce(item, method);
    if (count != 0) target.reduce(job, method);
  });
}

everyarch_status everyarch_reduce_general(everyarch_queue *queue, const everyarch_reduce_args *args) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    const auto [job, method] = everyarch::checked_general_reduce(args);
    if (job.bytes != 0) target.reduce(job, method);
  });
}

everyarch_status everyarch_reduce_batch(everyarch_queue *queue, const everyarch_reduce_item *items, size_t n_items,
                                        everyarch_type type, everyarch_op op) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    const everyarch::Method method = everyarch::checked_method(type, op);
    everyarch::check_each(items, n_items, [&](const auto &item) { everyarch::checked_reduce(item, method); });
    target.reduce_batch(items, n_items, method);
  });
}

everyarch_status everyarch_reduce_scalar(everyarch_queue *queue, void *dst, everyarch_type dst_type, const void *src,
                                         size_t count, everyarch_type type, everyarch_op op) {
  return guarded(__func__, [&] {
    everyarch_queue &target = existing(queue);
    target.reduce_scalar(everyarch::checked_scalar_reduce(dst, dst_type, src, count, type, op));
  });
}

const char *everyarch_last_error() { return everyarch::last_error.data(); }

const char *everyarch_version() { return PACKAGE_VERSION; }

const char *everyarch_cuda_images() { return EVERYARCH_IMAGES; }
