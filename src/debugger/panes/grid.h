// An array as a grid. A letter after a value says what the warp or the call does with it, so that
// nothing depends on colour.
#pragma once

#include "debugger/panes/window.h"

// The part of the grid that is visible. Keep it between calls, so that the grid scrolls only when
// it must. Start with all zeros.
typedef struct {
    int64_t row, column; // at the top left
    int top;             // the line of the page that has that row
    int left;            // the column of the page at which the cells start
    int cell_width;
} GridViewport;

// A title, the columns' numbers, as many rows and columns around the cursor as fit in `height`
// lines, and a key to the marks.
void show_grid(Page *page, const ArrayWindow *window, int height, GridViewport *viewport);

// Whether a place on that page has a cell, and which.
bool grid_cell_at(const ArrayWindow *window, const GridViewport *viewport, int line, int column,
                  int64_t *index);
