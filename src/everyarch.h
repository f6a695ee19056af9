/* everyarch: copy and reduce, with the same bits on the CPU and on every CUDA GPU.
 * SPDX-License-Identifier: BSD-3-Clause
 *
 * No function prints, exits or throws. One that refuses its arguments has written nothing.
 * Loading the library makes no CUDA call and needs no driver.
 */
#ifndef EVERYARCH_H
#define EVERYARCH_H

#include <stddef.h>

#if defined(__GNUC__)
#define EVERYARCH_API __attribute__((visibility("default")))
#else
#define EVERYARCH_API
#endif

/* In C++ only a fixed base lets an enum carry the unknown values that the library has to refuse. */
#ifdef __cplusplus
#define EVERYARCH_BASE : int
extern "C" {
#else
#define EVERYARCH_BASE
#endif

/* Every value after EVERYARCH_PENDING is a failure, explained by everyarch_last_error(). */
typedef enum everyarch_status EVERYARCH_BASE {
  EVERYARCH_OK = 0,
  EVERYARCH_PENDING = 1, /* from everyarch_queue_test() only */
  EVERYARCH_ERROR_INVALID_ARGUMENT = 2,
  EVERYARCH_ERROR_UNSUPPORTED = 3, /* the library was built without CUDA */
  EVERYARCH_ERROR_OUT_OF_MEMORY = 4,
  EVERYARCH_ERROR_NO_DRIVER = 5,
  EVERYARCH_ERROR_DRIVER_TOO_OLD = 6,
  EVERYARCH_ERROR_NO_DEVICE = 7,
  EVERYARCH_ERROR_NO_IMAGE = 8, /* the library holds no code that this GPU can load */
  EVERYARCH_ERROR_FORKED = 9,   /* CUDA was started before this process was forked */
  EVERYARCH_ERROR_CUDA = 10     /* any other failure of the driver, or of earlier work on the GPU */
} everyarch_status;

typedef enum everyarch_type EVERYARCH_BASE {
  EVERYARCH_I32 = 3,
  EVERYARCH_BF16 = 10,
  EVERYARCH_F32 = 11,
} everyarch_type;

typedef enum everyarch_op EVERYARCH_BASE {
  EVERYARCH_SUM = 1,
  EVERYARCH_MIN = 3,
  EVERYARCH_MAX = 4,
} everyarch_op;

#undef EVERYARCH_BASE

/* The longest list of sources that everyarch_reduce() takes. */
#define EVERYARCH_MAX_SOURCES 256

/* Says where work runs. Buffers must be accessible there; the library never asks what a pointer is.
 * One thread uses a queue at a time. Queues are independent of each other. */
typedef struct everyarch_queue everyarch_queue;

/* cudaStream_t and CUstream both point to this. */
struct CUstream_st;

/* Work runs on the calling thread, and is finished when a call returns.
 * On failure, here and below, *queue is set to NULL. */
EVERYARCH_API everyarch_status everyarch_queue_create_host(everyarch_queue **queue);

/* Work is enqueued on the stream. No call allocates or waits, argument arrays may be freed on
 * return, and copies and reductions can be captured in a graph.
 *
 * The stream is borrowed; NULL is the legacy stream. A queue on cudaStreamPerThread serves only the
 * thread that named that stream.
 *
 * The queue works in the stream's context. For the special streams that is the current context if it
 * is on this device, and otherwise the device's primary context. Destroy the queue before its context
 * is destroyed or reset. No call changes the caller's current context, and none that succeeds touches
 * the caller's pending CUDA error.
 *
 * Creation loads the kernels, so it is here that a missing driver, GPU or image is reported. */
EVERYARCH_API everyarch_status everyarch_queue_create_cuda(everyarch_queue **queue, int device,
                                                           struct CUstream_st *stream);

/* Sends a CUDA queue's later work to another stream of the same context. Does not wait. */
EVERYARCH_API everyarch_status everyarch_queue_set_stream(everyarch_queue *queue, struct CUstream_st *stream);

/* Never blocks: EVERYARCH_OK if all work on the queue's present stream is done, else EVERYARCH_PENDING.
 * This and everyarch_queue_wait() are refused while the stream is being captured. */
EVERYARCH_API everyarch_status everyarch_queue_test(everyarch_queue *queue);

/* Blocks until all work on the queue's present stream is done. */
EVERYARCH_API everyarch_status everyarch_queue_wait(everyarch_queue *queue);

/* Does not wait: work already enqueued goes on. NULL is ignored. */
EVERYARCH_API void everyarch_queue_destroy(everyarch_queue *queue);

/* Copies between buffers of any alignment that do not overlap. With 0 bytes the pointers are ignored. */
EVERYARCH_API everyarch_status everyarch_copy(everyarch_queue *queue, void *dst, const void *src, size_t bytes);

/* dst[i] = srcs[0][i] op srcs[1][i] op ..., from left to right, for i below count.
 *
 * srcs is a host array of 1 to EVERYARCH_MAX_SOURCES pointers. Every buffer needs its element's
 * alignment. dst may be exactly one of the sources; any other overlap with dst is refused.
 * With a count of 0 the pointers are ignored.
 *
 * Results are the same bits on every back end, NaN payloads aside, whatever the alignment, the count
 * and the calling thread's rounding and flush modes:
 *   - bf16 accumulates in f32 and is rounded once, to nearest even. Nothing is flushed to zero.
 *   - Integers wrap.
 *   - MIN and MAX propagate NaN, and order -0 below +0. */
EVERYARCH_API everyarch_status everyarch_reduce(everyarch_queue *queue, void *dst, const void *const *srcs,
                                                size_t n_srcs, size_t count, everyarch_type type, everyarch_op op);

/* This thread's last failure, in a sentence; "" before the first. Valid until the thread's next failure. */
EVERYARCH_API const char *everyarch_last_error(void);

/* The library's version, as in "1.2.3". */
EVERYARCH_API const char *everyarch_version(void);

/* The device code that was built, as in "sm_80 sm_90 compute_90"; "" without CUDA. */
EVERYARCH_API const char *everyarch_cuda_images(void);

#ifdef __cplusplus
}
#endif

#endif
