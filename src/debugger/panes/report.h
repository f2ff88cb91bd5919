// The debugger's panes as plain text. Each function queries the session for what it shows.
#pragma once

#include "course/lesson/guide.h"
#include "debugger/session/session.h"
#include "text/layout/page.h"

// One pane at the present stop, or why there is none. `array` is for DEBUG_PANE_ARRAY.
bool show_pane(Page *page, DebugSession *session, DebugPane pane, ArrayChoice array,
               GError **error);

// The arrays and allocations, which the Values pane shows only on the host.
bool show_array_list(Page *page, DebugSession *session, GError **error);

// Where the session has stopped and why, with the lines around. A guide, which may be NULL, adds
// its pane and its words; it fails if that pane cannot be shown.
bool show_stop_report(Page *page, DebugSession *session, const Guide *guide, GError **error);
