// Stream capture, during which a stream's work becomes a graph's nodes and does not run; and the
// calls that are refused meanwhile. A refusal spoils the capture, which then yields no graph.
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

// For a queue that is captured. Takes over the work, even on failure.
Status capture_add(const Queue *queue, StreamWork work);

// For a launch that has failed.
void capture_spoil(const Queue *queue);

// Each of these is success, or the refusal of one kind of call.
Status capture_refuse_implicit(const Queue *queue); // any use of the default stream
Status capture_refuse_in(const Queue *queue);       // that, or what cannot become a node
Status capture_refuse_unsafe(void); // what may wait for the device, as cudaMalloc may
Status capture_refuse_always(void); // what waits for every stream

// What an event stands for once it is recorded in a captured stream.
typedef struct {
    uint64_t capture; // its serial
    GPtrArray *nodes; // the holder's to free; NULL for an event that is not captured
} CapturePoint;

Status capture_record(const Queue *queue, CapturePoint *point);

// Where the event or the queue is captured. This is how other streams join a capture.
Status capture_wait(const Queue *queue, CapturePoint point);

// For the host's questions about a captured event.
Status capture_refuse_event(CapturePoint point);

void capture_forget_all(void);
