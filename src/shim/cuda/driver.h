// The shim for libcuda: how its entry points begin and end.
#pragma once

#include "shim/core/context.h"

Status driver_leave(Status status);

// The body of an entry point that needs only cuInit. `work` is an expression that gives the status.
#define DRIVER_CALL(work) \
    (shim_enter(), driver_leave(context_is_initialised() ? (work) : cudaErrorInitializationError))

// The same, for one that needs a working context.
#define CONTEXT_CALL(work) DRIVER_CALL(context_check() != cudaSuccess ? context_check() : (work))
