// The arrays and allocations that the device holds, and how much of each has been written.
#pragma once

#include "debugger/panes/answer.h"

// An answer to `arrays`. What has appeared since `before`, which may be NULL, is marked with +, and
// what has been filled or freed with *; both are landmarks. Each line's left subject is its entry.
void show_arrays(Page *page, const json_t *reply, const json_t *before, const char *main_file);
