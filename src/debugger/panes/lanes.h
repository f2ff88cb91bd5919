// Something that has a value in each lane of a warp.
#pragma once

#include "debugger/panes/formatting.h"

// A table of `values`, a line for each lane from 0, wrapped at a power of two. The first row starts
// with `label`, and each with its first lane's number. The lane `focus` is in brackets.
void show_by_lane(Page *page, const Line *label, const Page *values, int64_t focus);

// One expression, under a name that is padded to `name_width`. What differs from `before`,
// which may be NULL, is marked with *, and a lane that is masked off or waits with ~.
void show_lanes(Page *page, const char *name, int name_width, const LanesReply *reply,
                const LanesReply *before);

// A row for each expression, with the numbers that differ among the lanes first.
void show_lane_table(Page *page, const LaneTable *table, const LaneTable *before);
