// Builds a job's sources with nvcc, or finds that build in the cache.
#pragma once

#include "run/build/job.h"
#include "run/process/descriptor.h"

typedef struct {
    Descriptor program; // -1 if the build failed. It stays good whatever happens to the cache
    int code;           // nvcc's exit status
    Limit timed_out;    // LIMIT_BUILD_TIME, LIMIT_CLOCK or LIMIT_NONE
    bool cached;
    char *log;     // nvcc's messages, with the user's names for files
    char *scratch; // where it was built, and so where its debug information says the sources are
} Build;

// A program that does not compile is no error: it is a Build without a program.
Build *build_job(const Job *job, GError **error);

void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)
