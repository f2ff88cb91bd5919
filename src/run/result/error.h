// Why the tool could not do a run at all. Whatever the program itself does, a failed build
// included, is a RunResult instead. Each message is whole sentences that say what to do next.
#pragma once

#include <glib.h>

#define RUN_ERROR run_error_quark()
GQuark run_error_quark(void);

typedef enum {
    RUN_ERROR_NO_TOOLKIT, // no nvcc, or only ones that are too old
    RUN_ERROR_NO_GPU,     // the backend `gpu` was asked for, and none works
    RUN_ERROR_NO_RUNTIME, // cudalab's own libraries are missing
    RUN_ERROR_SOURCE,     // a source cannot be read, or its flags cannot be split
    RUN_ERROR_FAILED,
} RunError;
