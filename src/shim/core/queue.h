// Streams and events by their handles. A Queue is what a cudaStream_t refers to.
#pragma once

#include "shim/core/shim.h"
#include "sim/launch/stream.h"
#include "sim/launch/transfer.h"

typedef struct {
    Stream *stream;
    uint32_t flags;
    int32_t priority;
    bool is_legacy;
    StreamWork *draft; // if set, work is stored here for a graph node, and not queued
} Queue;

// The default streams' handles too. NULL for a handle that is no stream's, which every function
// that takes a Queue rejects with cudaErrorInvalidResourceHandle.
const Queue *queue_from_handle(void *handle);

enum { QUEUE_HIGHEST_PRIORITY = -5 };

Status queue_create(void **handle, uint32_t flags, int32_t priority);
Status queue_destroy(void *handle);

// Takes ownership of the work, even on failure.
Status queue_submit(const Queue *queue, StreamWork work);

// Whether its work goes into a graph, where it runs later and perhaps many times.
bool queue_feeds_graph(const Queue *queue);

// The wait within a blocking copy, which a capture of other streams allows.
Status queue_finish(const Queue *queue);

Status queue_synchronise(const Queue *queue);
Status queue_query(const Queue *queue);
Status queue_wait_for_event(const Queue *queue, void *handle, uint32_t flags);

// `release`, which may be NULL, is given the data afterwards.
Status queue_call_host(const Queue *queue, void (*function)(void *), void *data,
                       GDestroyNotify release);

Status event_create(void **handle, uint32_t flags);
Status event_destroy(void *handle);
Status event_record(void *handle, const Queue *queue);
Status event_synchronise(void *handle);
Status event_query(void *handle);
Status event_elapsed(float *milliseconds, void *start, void *end);

void queue_forget_handles(void);
