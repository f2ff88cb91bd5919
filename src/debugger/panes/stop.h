// Where the debugger has stopped, and why.
#pragma once

#include "debugger/session/session.h"
#include "text/layout/page.h"

// Adds "sum  block 2 of 4  thread (3,1) of 16×16  warp 0 lane 19", or the host's call and its
// status, in at most `room` columns.
void add_stop_location(Line *line, const Stop *stop, int room);

// What has happened, if that is more than a plain step.
void show_stop_note(Page *page, const Stop *stop);

// What a guided stop has to say.
void show_guidance(Page *page, const char *says);

// Why there is nothing to step through: the program was not built, or made no CUDA call.
void show_no_history(Page *page, const RunResult *run);
