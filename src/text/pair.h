// Two runs that are shown against each other, and the heads of their columns.
#pragma once

#include "lab/run/result.h"
#include "text/page.h"

typedef struct {
    const char *titles[SIDE_COUNT]; // "step 2", "fixed"
    const RunResult *runs[SIDE_COUNT];
} RunPair;

// Adds the heads of two columns and a rule under them. At the top of a page, they are pinned.
void show_column_heads(Page *page, int left_width, const Line *left, const Line *right);

// The same, with each run's title and outcome for its head.
void show_pair_heads(Page *page, int left_width, const RunPair *pair);
