// The code at a stop: a source file with the warps that are at each line, and its PTX.
#pragma once

#include "debugger/panes/formatting.h"
#include "debugger/session/session.h"

// Any pointer but the first two may be NULL.
typedef struct {
    const char *file;
    const char *text;
    Place present;               // gets ▶
    const ThreadsReply *threads; // the warps on a line are named beside it
    const GPtrArray *points; // of Point: a breakpoint gets ●, or ◐ with a condition, or ○ while off
    const RunResult *run; // a line with one of its findings gets ✗
} MarkedSource;

// The lines from `first` to `last`, as far as the file has them. Each links to itself.
void show_marked_source(Page *page, const MarkedSource *source, uint32_t first, uint32_t last);

// The PTX, `reach` instructions each way from the present one, which is a landmark.
void show_ptx(Page *page, const PtxReply *reply, size_t reach);

// A list of breakpoints and watchpoints. Each line's left subject is its Point.
void show_points(Page *page, const GPtrArray *points, const char *main_file);
