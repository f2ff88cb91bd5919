// One thread's variables, and the calls that it is inside.
#pragma once

#include "debugger/panes/answer.h"

// An answer to `variables`. An entry may hold another such answer as its "parts", which are then
// shown beneath it. What differs from `before`, which may be NULL, is marked with * and is a
// landmark. Each line's left subject is its entry.
void show_variables(Page *page, const json_t *reply, const json_t *before);

// An answer to `backtrace`, with the frame `chosen` marked. Each line's right subject is its entry.
void show_frames(Page *page, const json_t *reply, size_t chosen, const char *main_file);
