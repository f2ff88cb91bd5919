// The arrays and allocations that the device holds, and how much of each has been written.
#pragma once

#include "debugger/panes/formatting.h"

// An array that has appeared since `before`, which may be NULL, is marked with +, and one that has
// been filled or freed with *. Both are landmarks. Each line's right subject is its ListedArray.
void show_arrays(Page *page, const ArraysReply *reply, const ArraysReply *before,
                 const char *main_file);
