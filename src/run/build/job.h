// A request, with all that has been looked up for it: what each step of a run works from.
#pragma once

#include <gio/gio.h>

#include "run/build/source.h"
#include "run/build/toolkit.h"
#include "run/exec/run.h"

typedef struct {
    const RunRequest *request;
    GCancellable *cancellable;
    RunProgress progress; // may be NULL
    void *user_data;

    Backend backend; // never BACKEND_AUTO
    Toolkit *toolkit;
    char *runtime_folder;
    char *sanitizer;    // compute-sanitizer's path, if the request wants it
    GPtrArray *sources; // of Source
    GPtrArray *extras;  // of Source
    bool on_disk;       // a source is, so the job's folder is the current one
} Job;

static inline void job_announce(const Job *job, RunStage stage) {
    if (job->progress)
        job->progress(stage, NULL, job->user_data);
}
