// Stream capture, during which a stream's work becomes a graph's nodes and does not run; and the
// calls that are refused meanwhile. A refusal invalidates the capture, which then yields no graph.
#pragma once

#include "shim/core/graph.h"

// cudaStreamCaptureMode and cudaStreamCaptureStatus.
typedef enum { CAPTURE_GLOBAL, CAPTURE_THREAD_LOCAL, CAPTURE_RELAXED } CaptureMode;
typedef enum { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_INVALIDATED } CaptureState;

Status capture_begin(const Queue *queue, CaptureMode mode);
Status capture_end(const Queue *queue, Graph **graph);
Status capture_state(const Queue *queue, CaptureState *state);

bool capture_is_under_way(void);
bool capture_includes(const Queue *queue);

// The current call queues work that is in no capture. Notifies the listeners if its thread has one
// under way.
void capture_note_other_work(void);

// For a queue that is captured. Takes ownership of the work, even on failure.
Status capture_add(const Queue *queue, StreamWork work);

// For a launch that has failed.
void capture_invalidate(const Queue *queue);

// Each returns success, or the error for one kind of call that a capture forbids.
Status capture_refuse_implicit(const Queue *queue); // any use of the default stream
Status capture_refuse_in(const Queue *queue);       // likewise, or work that cannot become a node
Status capture_refuse_unsafe(void); // what may wait for the device, as cudaMalloc may
Status capture_refuse_always(void); // what waits for every stream

// What an event stands for once it is recorded in a captured stream.
typedef struct {
    uint64_t capture; // its serial
    GPtrArray *nodes; // owned by the event; NULL if the event is not captured
} CapturePoint;

Status capture_record(const Queue *queue, CapturePoint *point);

// cudaStreamWaitEvent, when the event or the queue is captured. Other streams join a capture so.
Status capture_wait(const Queue *queue, CapturePoint point);

// The error for querying, timing or waiting for a captured event on the host.
Status capture_refuse_event(CapturePoint point);

void capture_forget_all(void);
