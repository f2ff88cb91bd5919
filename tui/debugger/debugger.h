// The debugger's state, while it covers the lab or stands alone. The session works in another
// thread, one errand at a time. Keys wait meanwhile, so nothing here changes under that thread.
#pragma once

#include "debugger/panes/grid.h"
#include "debugger/session/command.h"
#include "tui/debugger/snapshot.h"
#include "tui/state/app.h"

// Where a view is on the screen, without its head. One that is not on it has no height.
typedef struct {
    int top, left;
    int height, width;
} PaneRect;

typedef struct PendingCommand PendingCommand;

struct Debugger {
    App *app; // NULL once the app has let go of it, with a trip still to end
    char *title;
    const char *main_file; // interned
    Lesson *covered;       // as show_findings wants it
    ViewId opened_from, opened_over;

    DebugSession *session;   // NULL until it has opened, or if that has failed
    GError *failure;         // why it has
    GHashTable *sources;     // from each file that a finding names to its text
    Snapshot *now;           // NULL if there is no history, or none yet
    Snapshot *before;        // of the stop before, to mark what has changed; or NULL
    PendingCommand *pending; // the errand that is under way, or NULL

    Guide guide; // its `says` is NULL unless the session opened at its moment
    Bookmark guided_stop;
    bool guiding;           // its words are on show
    char *remark;           // on the latest errand, or NULL
    GArray *undo_stack;     // of Bookmark: the stops that have been left, oldest first
    const Finding *finding; // the one that was last come to, or NULL

    ViewState view_state;
    int64_t thread_cursor; // a rank
    GridViewport grid_viewport;
    bool zoomed;
    PaneRect rects[VIEW_COUNT];
};

// The source's view, and one for each DebugPane.
extern const ViewOps code_view, pane_views[DEBUG_PANE_COUNT];

// Covers whatever is on show with a debugger. With a `session` it takes that over; otherwise it
// opens one for the start's request.
void debugger_open(App *app, const DebugStart *start, DebugSession *session);

// Goes back to what was covered.
void debugger_close(App *app);

void debugger_send(Debugger *debugger, DebugCommand command);
void debugger_cancel(Debugger *debugger);

// Takes a new snapshot, as the outlook has changed.
static inline void debugger_refresh(Debugger *debugger) {
    debugger_send(debugger, (DebugCommand){.kind = COMMAND_REFRESH});
}

// Gives the arrow keys to the source or to a sight.
void debugger_focus(App *app, ViewId view);

static inline ViewId view_of_pane(DebugPane pane) {
    return (ViewId)(VIEW_PANES + pane);
}

// Whether a trip has taken long enough to be told of, and to be cancelled.
bool debugger_is_slow(const Debugger *debugger);

// Adds a spinner, and what the trip is doing.
void add_pending_command(Line *line, const Debugger *debugger);
