// Effects on memory that a call only queues: they are sure to have happened once its stream has
// come to that point, and not before. The simulator keeps the point, so that checks can tell
// whether other streams' work is ordered with it.
#pragma once

#include "sim/launch/stream.h"
#include "sim/launch/transfer.h"

typedef enum {
    EFFECT_UPLOAD,     // a blocking copy from pageable memory arrives
    EFFECT_ALLOCATION, // cudaMallocAsync
    EFFECT_FREE,       // cudaFreeAsync
} EffectKind;

// It is a GRcBox, which a listener may acquire.
struct Effect {
    EffectKind kind;
    Extent extent;
    Caller caller;
    StreamPoint point;

    // The device's counts of tasks when the stream came to the point; UINT64_MAX until then.
    uint64_t tasks_submitted;
    uint64_t tasks_started;
};

// Marks the stream's present end, and notifies the listeners. The rows are in one live region.
void effect_queue(Stream *stream, EffectKind kind, Rows rows, Caller caller);
