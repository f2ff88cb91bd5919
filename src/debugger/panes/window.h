// The part of an array that is near one cell, fetched to be shown as a grid.
#pragma once

#include "course/lesson/guide.h"
#include "debugger/panes/formatting.h"
#include "debugger/session/queries.h"

// Memory runs along a *run*, which is a row, or a column if the choice is `by_columns`. The runs
// are numbered from the array's start, and a cell's *offset* is its place in one.
typedef struct {
    const char *expression; // the array's; interned
    DebugQueries *queries;  // owns the reply
    CellsReply reply;
    int64_t width;  // the cells in a run
    bool is_matrix; // the width is the array's own or the user's, and not just a way to wrap it
    bool by_columns;
    int64_t cursor; // a cell's index
    int64_t first_run, run_count;
    int64_t first_offset, offset_count;
    const ArrayCell **cells; // run by run; NULL outside the array and its out-of-bounds accesses
} ArrayWindow;

// Where the cursor goes: to the cell that the focused thread touches, or else to `cell`, or else to
// where the pointer points. All zeros will do.
typedef struct {
    size_t frame;
    bool has_cell;
    int64_t cell;
    bool ignores_focus;
} CursorRequest;

// The array to show: one that is touched, or else one that is not freed; `former` if it is
// as good as any. Both are interned expressions, or NULL.
const char *array_of_interest(const ArraysReply *arrays, const char *former);

// A choice with no expression means the array of interest.
ArrayWindow *window_fetch(DebugSession *session, ArrayChoice choice, CursorRequest cursor,
                          GError **error);
void window_free(ArrayWindow *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArrayWindow, window_free)

// NULL if the window does not hold that cell.
const ArrayCell *window_cell(const ArrayWindow *window, int64_t index);

// The run that holds a cell, which may lie before the array.
static inline int64_t window_run_of(const ArrayWindow *window, int64_t index) {
    return (index >= 0 ? index : index - window->width + 1) / window->width;
}

// The cell so many rows down and columns across from the cursor, or as near as there is one.
int64_t window_step(const ArrayWindow *window, int64_t rows, int64_t columns);
