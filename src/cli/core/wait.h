// The time for which a command has programs running. A terminal shows a line of progress. Ctrl-C,
// SIGTERM, SIGHUP and a closed pipe only cancel the work, so that it can end all its processes;
// the signal has its usual effect when the wait ends.
#pragma once

#include <gio/gio.h>

typedef struct Wait Wait;

Wait *wait_begin(void);

// Does not return if the wait was interrupted.
void wait_end(Wait *wait);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wait, wait_end)

GCancellable *wait_cancellable(const Wait *wait);

// Replaces the line of progress. The text is cudalab's own, and ASCII.
void wait_say(Wait *wait, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Removes the line of progress, as must be done before anything is printed.
void wait_clear_progress(Wait *wait);

// Give an asynchronous function wait_done, with the wait for its data. wait_for_result then runs
// the main loop until that is called, and returns a result that the wait owns.
void wait_done(GObject *source, GAsyncResult *result, void *wait);
GAsyncResult *wait_for_result(Wait *wait);
