// The file that a student hands in: a plain zip of their programs and of the headers that these
// include, which `grade` reads like any other.
#pragma once

#include "course/workspace/workspace.h"
#include "grade/assignment/bundle.h"

// What the workspace's records say of an attempt as it is now. Nothing is run.
typedef enum {
    READINESS_PASSES,
    READINESS_FAILS,
    READINESS_UNCHECKED,
    READINESS_UNEDITED,
    READINESS_MISSING,
} Readiness;

Readiness readiness_of(const Workspace *workspace, const Lesson *lesson);

// "passes" and so on, as JSON has it. The string is static.
const char *readiness_name(Readiness readiness);

// Adds an attempt's files, but for those of the lesson's that the student has not changed.
bool hand_in_add(Bundle *files, const Workspace *workspace, const Lesson *lesson, GError **error);

// Replaces any zip file at `path`, and nothing else.
bool hand_in_write(Bundle *files, const char *path, GError **error);
