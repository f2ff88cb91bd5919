// One thread's variables, and the calls that it is inside.
#pragma once

#include "debugger/panes/formatting.h"

// The parts of an expanded variable are shown beneath it. A value that differs from `before`, which
// may be NULL, is marked with * and is a landmark. Each line's left subject is its ShownVariable.
void show_variables(Page *page, const VariablesReply *reply, const VariablesReply *before);

// Marks the frame `chosen`. Each line's right subject is its BacktraceFrame.
void show_frames(Page *page, const BacktraceReply *reply, size_t chosen, const char *main_file);
