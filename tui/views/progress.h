// How a step's run is getting on, for as long as it has no results.
#pragma once

#include "text/layout/page.h"
#include "tui/state/lesson_state.h"

// How often a running step's progress needs drawing.
enum { PROGRESS_INTERVAL_MS = 100 };

// Adds a spinner, what is going on, and for how long by the monotonic clock.
void add_activity(Line *line, const char *activity, gint64 started);

// Adds a few words: "building 1.2 s", "cancelled", or the backend that the results came from.
void add_progress(Line *line, const StepRun *step_run);

// What stands in place of the results.
void show_progress(Page *page, const LessonState *state);
