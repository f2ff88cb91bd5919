// The debugger's state, while it covers the lab or stands alone. The session works in another
// thread, one command at a time. Keys wait meanwhile, so nothing here changes under that thread.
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
    App *app; // NULL once the app has closed it while a command is pending
    char *title;
    const char *main_file; // interned
    Lesson *covered;       // as show_findings wants it
    ViewId opened_from, opened_over;

    DebugSession *session;   // NULL until it has opened, or if that has failed
    GError *failure;         // why it has failed
    GHashTable *sources;     // from each file that a finding names to its text
    Snapshot *now;           // NULL if there is no history, or none yet
    Snapshot *before;        // of the stop before, to mark what has changed; or NULL
    PendingCommand *pending; // the command that is running, or NULL

    Guide guide; // its `says` is NULL unless the session opened at its stop
    Bookmark guided_stop;
    bool guiding;           // its words are on show
    char *remark;           // on the latest command, or NULL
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

// Covers whatever is on show with a debugger. It takes ownership of `session`; if that is NULL, it
// opens one for the start's request.
void debugger_open(App *app, const DebugStart *start, DebugSession *session);

// Goes back to what was covered.
void debugger_close(App *app);

void debugger_send(Debugger *debugger, DebugCommand command);
void debugger_cancel(Debugger *debugger);

// Takes a new snapshot, as the view state has changed.
static inline void debugger_refresh(Debugger *debugger) {
    debugger_send(debugger, (DebugCommand){.kind = COMMAND_REFRESH});
}

// Gives the arrow keys to the source or to a pane.
void debugger_focus(App *app, ViewId view);

static inline ViewId view_of_pane(DebugPane pane) {
    return (ViewId)(VIEW_PANES + pane);
}

// Whether the pending command has taken long enough to be shown, and to be cancelled.
bool debugger_is_slow(const Debugger *debugger);

// Adds a spinner, and what the pending command is doing.
void add_pending_command(Line *line, const Debugger *debugger);
