// All that the screen shows of one stop. It is taken in the thread that has the session, and is
// then only read, so the screen can be drawn while the session is busy with the next move.
#pragma once

#include "debugger/panes/window.h"

// What the user has chosen to look at. Its strings are interned.
typedef struct {
    DebugPane pane;
    size_t frame;
    GPtrArray *pinned;    // expressions that are shown with the variables
    GHashTable *expanded; // a set of the expressions whose parts are shown

    ArrayChoice array;   // with no expression, the array is whichever the program touches
    const char *name;    // its title, once it has been seen; until then a refusal is for the user
    const char *address; // an expression for the same cells, that needs no variable; or NULL
    const char *shown_array; // the one that was last on show, or NULL
    int64_t cell;            // the cursor in that one
} ViewState;

void view_state_choose_array(ViewState *view_state, ArrayChoice array);

// Remembers the array that is now on show, so that the next snapshot can find it again.
void view_state_remember_array(ViewState *view_state, const ArrayWindow *window);

// A reply that was not needed is all zeros.
typedef struct {
    Stop stop;
    const RunResult *run; // these two are the session's, and never change
    const GArray *grids;
    GPtrArray *points; // of Point

    DebugPane pane;
    size_t frame;
    Place place;        // that frame's
    const char *source; // the text of its file, or NULL

    DebugQueries *queries; // owns the replies
    VariablesReply pinned;
    ArraysReply arrays;

    // In a kernel.
    VariablesReply variables;
    BacktraceReply backtrace;
    ThreadsReply threads;

    // Each only while its pane is chosen.
    LaneTable lanes;
    AccessesReply accesses;
    PtxReply ptx;
    ArrayWindow *window;
    GError *window_error; // why there is no window
} Snapshot;

// With `follows`, the array's cursor goes to the cell that the focused thread touches, if any.
Snapshot *snapshot_take(DebugSession *session, const ViewState *view_state, bool follows);
void snapshot_free(Snapshot *snapshot);

// The array that a line of the Values pane shows, or NULL.
const ListedArray *snapshot_array_on(const Snapshot *snapshot, const Line *line);

static inline bool snapshot_in_kernel(const Snapshot *snapshot) {
    return snapshot->stop.kernel != NULL;
}
