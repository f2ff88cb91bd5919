// Copies and fills: which are refused, and which make the host wait.
#pragma once

#include "shim/core/queue.h"

// cudaMemcpyKind.
typedef enum {
    COPY_HOST_TO_HOST,
    COPY_HOST_TO_DEVICE,
    COPY_DEVICE_TO_HOST,
    COPY_DEVICE_TO_DEVICE,
    COPY_DEFAULT,
} CopyKind;

// How a call was made: cudaMemcpy blocks on the default stream, and cudaMemcpyAsync names one.
typedef struct {
    const Queue *queue;
    bool asynchronous;
} Timing;

static inline Timing timing_blocking(void) {
    return (Timing){queue_named(NULL), false};
}

static inline Timing timing_on(void *stream) {
    return (Timing){queue_named(stream), true};
}

Status copy_rows(Rows to, Rows from, CopyKind kind, Timing timing);
Status copy_bytes(const void *to, const void *from, size_t size, CopyKind kind, Timing timing);
Status copy_fill(Rows to, uint32_t value, uint32_t element_size, Timing timing);
