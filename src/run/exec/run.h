// Builds a program and runs it: the one way from a request to a RunResult.
#pragma once

#include <gio/gio.h>

#include "run/result/error.h"
#include "run/result/request.h"
#include "run/result/result.h"

typedef enum { RUN_BUILDING, RUN_RUNNING } RunStage;

// Called as each stage starts. A cached build has no RUN_BUILDING. While a kernel keeps the
// simulator busy it is called again a few times a second, with an `activity` in printable ASCII
// such as "matmul, launch 3: 40%"; otherwise that is NULL.
typedef void (*RunProgress)(RunStage stage, const char *activity, void *user_data);

// Starts a run on a copy of `request`, and returns at once. `progress`, which may be NULL, and
// `done` are called from the caller's thread-default main context with `user_data`, and `done` is
// always called, last. Any number of runs may be in flight; those that need the same build share
// it. Cancelling ends every process of the run, and gives G_IO_ERROR_CANCELLED.
void run_async(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
               GAsyncReadyCallback done, void *user_data);
RunResult *run_finish(GAsyncResult *async, GError **error);

// The same, blocking. It needs no main loop, and calls `progress` directly.
RunResult *run_sync(const RunRequest *request, GCancellable *cancellable, RunProgress progress,
                    void *user_data, GError **error);
