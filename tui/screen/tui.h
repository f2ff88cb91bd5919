// The full-screen interface: the lesson list, and each lesson's text, sources and results.
#pragma once

#include "course/workspace/workspace.h"
#include "debugger/session/session.h"

// All of it stays the caller's.
typedef struct {
    const Course *course;
    bool own_course;      // it is cudalab's own
    Workspace *workspace; // NULL if there is none yet, and one is to be offered
    const char *root;     // of the workspace, or of the one to offer
    const Lesson *lesson; // to open at; NULL for the list
    const RunOptions *options;
} TuiStart;

// Runs until the user quits, and leaves the terminal as it was and no process behind. It fails,
// before it draws anything, if the terminal cannot show it. SIGINT, SIGTERM and SIGHUP end the
// process, after that same cleaning up. Call setlocale first.
bool tui_run(const TuiStart *start, GError **error);

// A program to debug, and where to start: at the guide's moment if there is one, or else at the
// first finding if it `seeks_finding`, or else at the landing. All of it stays the caller's.
typedef struct {
    const char *title;
    const RunRequest *request;
    const Lesson *covered; // the lesson, while its solution is covered; or NULL
    const Guide *guide;    // or NULL
    bool seeks_finding;
    StartLocation location;
} DebugStart;

// The same for the debugger alone. It takes over the session, which has just opened the request.
bool tui_debug(const DebugStart *start, DebugSession *session, GError **error);
