// The full-screen interface: the lesson list, and each lesson's text, sources and results.
#pragma once

#include "debugger/session/session.h"
#include "tui/state/start.h"

// Runs until the user quits, and leaves the terminal as it was and no process behind. It fails,
// before it draws anything, if the terminal cannot show it. SIGINT, SIGTERM and SIGHUP end the
// process, after that same cleaning up. Call setlocale first.
bool tui_run(const TuiStart *start, GError **error);

// The same for the debugger alone. It takes ownership of the session, which has just opened the
// request.
bool tui_debug(const DebugStart *start, DebugSession *session, GError **error);
