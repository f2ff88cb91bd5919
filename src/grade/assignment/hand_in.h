// The file that a student hands in: a plain zip of their programs and of the headers that these
// include, which `grade` reads like any other.
#pragma once

#include "course/workspace/workspace.h"
#include "grade/assignment/file_set.h"

// What the workspace's records say of an attempt as it is now. Nothing is run.
typedef enum {
    ATTEMPT_PASSES,
    ATTEMPT_FAILS,
    ATTEMPT_UNCHECKED,
    ATTEMPT_UNEDITED,
    ATTEMPT_MISSING,
} AttemptState;

AttemptState attempt_state(const Workspace *workspace, const Lesson *lesson);

// "passes" and so on, as JSON has it. The string is static.
const char *attempt_state_name(AttemptState state);

// Adds an attempt's files, but for those of the lesson's that the student has not changed.
bool hand_in_add(FileSet *files, const Workspace *workspace, const Lesson *lesson, GError **error);

// Replaces any zip file at `path`, and nothing else.
bool hand_in_write(FileSet *files, const char *path, GError **error);
