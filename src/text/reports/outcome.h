// How a run ended, and why its first failing call failed.
#pragma once

#include "run/result/result.h"
#include "text/layout/page.h"

// Adds a word or two: "exit 0", "SIGSEGV", "build failed".
void add_outcome(Line *line, const RunResult *run);

// Adds "line 31", or "a.cu:31" if `main_file` is another file or NULL.
void add_place(Line *line, Foreground foreground, Place place, const char *main_file);

// Links the lines from `first` to the end of the page.
void link_lines(Page *page, size_t first, Side side, Place place);

// A sentence or two on how the run ended: its exit, crash or limit, or what the simulator lacks.
void show_outcome(Page *page, Side side, const RunResult *run);

// The run's notes on how to read it, if it has any.
void show_notes(Page *page, const RunResult *run);

// What nvcc said, if anything, each message linked to its line.
void show_build_log(Page *page, Side side, const RunResult *run);

// The first failing call's name, number, meaning, origin and usual causes; nothing if none failed.
void show_first_failure(Page *page, Side side, const RunResult *run);

// The same for any failed call, less the origin.
void show_status(Page *page, const RunResult *run, const Call *call);
