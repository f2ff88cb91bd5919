// How the caller of a build or a run follows it, and stops it.
#pragma once

#include <gio/gio.h>

typedef enum { RUN_BUILDING, RUN_RUNNING } RunStage;

// Called as each stage starts. A cached build has no RUN_BUILDING. While a kernel keeps the
// simulator busy it is called again a few times a second, with an `activity` in printable ASCII
// such as "matmul, launch 3: 40%"; otherwise that is NULL.
typedef void (*RunProgress)(RunStage stage, const char *activity, void *user_data);

// Any field may be NULL. Cancelling ends every process, and gives G_IO_ERROR_CANCELLED.
typedef struct {
    GCancellable *cancellable;
    RunProgress progress;
    void *user_data;
} RunMonitor;

static inline void monitor_notify(const RunMonitor *monitor, RunStage stage, const char *activity) {
    if (monitor->progress)
        monitor->progress(stage, activity, monitor->user_data);
}
