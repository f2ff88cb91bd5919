// Copies and fills: checks their arguments, queues them, and decides whether the host must wait.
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
} SyncMode;

static inline SyncMode sync_mode_blocking(void) {
    return (SyncMode){queue_from_handle(NULL), false};
}

static inline SyncMode sync_mode_async(void *stream) {
    return (SyncMode){queue_from_handle(stream), true};
}

Status copy_rows(Rows to, Rows from, CopyKind kind, SyncMode mode);
Status copy_bytes(const void *to, const void *from, size_t size, CopyKind kind, SyncMode mode);
Status copy_fill(Rows to, uint32_t value, uint32_t element_size, SyncMode mode);
