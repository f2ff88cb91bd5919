// Runs nvcc for a job, unless the cache has what that would give.
#pragma once

#include "run/build/job.h"
#include "run/process/descriptor.h"
#include "run/result/result.h"

// Owns everything in it.
typedef struct {
    Descriptor program; // -1 if the build failed
    int code;           // nvcc's exit status
    Limit timed_out;    // LIMIT_BUILD_TIME, LIMIT_CLOCK or LIMIT_NONE
    bool cached;
    char *log;
    char *scratch; // where it was built, and so where its debug information says the sources are
} NvccOutput;

NvccOutput *nvcc_build(const BuildJob *job, GError **error);
void nvcc_output_free(NvccOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NvccOutput, nvcc_output_free)
