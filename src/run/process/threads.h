// The two ways in which the tool uses threads, both on GLib's pools. Builds and runs block, and
// spend their time waiting for a child.
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef bool (*IndexedWork)(unsigned index, void *data, GError **error);

// Does `work` for each index below `count`, in order of starting and up to `threads` at a time, and
// waits for all. After a failure no more is started, and the first error is the one returned.
bool parallel_for(unsigned count, unsigned threads, IndexedWork work, void *data, GError **error);

// Blocking work, for a caller that must keep its main loop running.
typedef struct {
    // It is always called, and takes ownership of `data`. It returns NULL if it fails.
    void *(*run)(void *data, GCancellable *cancellable, GError **error);
    void *data;
    GDestroyNotify free_result; // for a result that nobody collects
} BackgroundWork;

// Starts the work on another thread, and returns at once. `done` is always called, from the main
// loop, and gets the result with g_task_propagate_pointer.
void background_start(BackgroundWork work, GCancellable *cancellable, GAsyncReadyCallback done,
                      void *user_data);

// Has the main loop call `function` once. Calls come in order, and before the work's `done`.
void background_notify(GSourceFunc function, void *data);
