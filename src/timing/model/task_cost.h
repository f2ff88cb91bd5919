// What the work that is no kernel of the program's costs: copies, fills and a library's routines.
#pragma once

#include "timing/model/card.h"

// The parts of the card that work side by side.
typedef enum { ENGINE_COMPUTE, ENGINE_UPLOAD, ENGINE_DOWNLOAD, ENGINE_COUNT } EngineKind;

// Times are in nanoseconds.
typedef struct {
    EngineKind engine;
    double setup;    // for which its stream is held up, before the engine starts
    double duration; // on the engine
    double share;    // of the engine
    double link;     // for which it needs all of the link to the host, in either direction
} TaskCost;

TaskCost cost_of_upload(const Card *card, double bytes, bool pageable);
TaskCost cost_of_download(const Card *card, double bytes, bool pageable);
TaskCost cost_of_device_copy(const Card *card, double bytes);
TaskCost cost_of_fill(const Card *card, double bytes);
TaskCost cost_of_prefetch(const Card *card, double bytes, bool to_device);

typedef enum {
    ROUTINE_ELEMENTWISE, // it takes as long as its operands take to stream through
    ROUTINE_REDUCTION,
    ROUTINE_FP32_PRODUCT,
    ROUTINE_FP64_PRODUCT,
    ROUTINE_TENSOR_PRODUCT,
} RoutineKind;

// `bytes` are those of all the operands. Only a product of matrices has `multiply_adds`.
TaskCost cost_of_routine(const Card *card, RoutineKind kind, double bytes, double multiply_adds);
