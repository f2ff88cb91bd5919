// What the full-screen interface is started with.
#pragma once

#include "course/workspace/workspace.h"

// All of it stays the caller's.
typedef struct {
    const Course *course;
    bool own_course;      // it is cudalab's own
    Workspace *workspace; // NULL if there is none yet, and one is to be offered
    const char *root;     // of the workspace, or of the one to offer
    const Lesson *lesson; // to open at; NULL for the list
    const RunOptions *options;
} TuiStart;

// A program to debug, and where to start: at the guide's stop if there is one, or else at the
// first finding if it `seeks_finding`, or else at `location`. All of it stays the caller's.
typedef struct {
    const char *title;
    const RunRequest *request;
    const Lesson *covered; // the lesson, while its solution is covered; or NULL
    const Guide *guide;    // or NULL
    bool seeks_finding;
    StartLocation location;
} DebugStart;
