// How a step's run is getting on, for as long as it has no results.
#pragma once

#include "text/page.h"
#include "tui/study.h"

// How often a running trial's progress needs drawing.
enum { PROGRESS_INTERVAL_MS = 100 };

// Adds a few words: "building 1.2 s", "cancelled", or the backend that the results came from.
void add_progress(Line *line, const Trial *trial);

// What stands in place of the results.
void show_progress(Page *page, const Study *study);
