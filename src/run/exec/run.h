// Builds a program and then runs it: the way from a request to a RunResult. The caller owns each
// result. An error means that cudalab could not do the run at all, or that it was cancelled.
#pragma once

#include "run/build/build.h"

// Runs what a build has made, or says why it has made nothing. A result tells how long its build
// took, so each run of a build but the first is `reused`, and counts as cached.
RunResult *run_build(const Build *build, bool reused, const RunRequest *request,
                     const RunMonitor *monitor, GError **error);

// Both steps. It blocks, needs no main loop, and calls `progress` directly.
RunResult *run_sync(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
                    void *user_data, GError **error);

// The same in the background, on a copy of `request`. `progress`, which may be NULL, and `done` are
// called from the main loop with `user_data`, and `done` is always called, last.
void run_async(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
               GAsyncReadyCallback done, void *user_data);
RunResult *run_finish(GAsyncResult *async, GError **error);
