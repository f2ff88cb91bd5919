// Lists of CUDA calls, with repeats and loops collapsed and the first failure marked. However many
// calls a run made, a list has a bounded number of rows, and says how many it leaves out.
#pragma once

#include "text/reports/pair.h"

// One run's calls, with their arguments where there is room.
void show_calls(Page *page, const RunResult *run);

// Two runs' calls side by side, with similar calls aligned. A program that did not build has none:
// see show_build_log. Each line's `subjects` are the Calls that it shows.
void show_call_diff(Page *page, const RunPair *pair);

// Adds a call as a source would write it, with all its arguments.
void add_call(Line *line, const Call *call);
