// What programs printed. Both layouts are bounded, whatever the output's size, and say what they
// leave out; print_untrusted prints all of it.
#pragma once

#include "course/lesson/output.h"
#include "text/reports/pair.h"

// One stream, as it was printed.
void show_output(Page *page, GBytes *stream);

// Two runs' standard output with the differing numbers marked, side by side where that fits, and
// then their standard error.
void show_output_diff(Page *page, const RunPair *pair, Tolerance tolerance);

// A run's standard error under a head of its own, if it printed any.
void show_errors(Page *page, const char *title, const RunResult *run);
