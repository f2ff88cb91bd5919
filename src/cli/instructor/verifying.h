// What the instructors' commands share: finding their course, and verifying its lessons.
#pragma once

#include "cli/core/command.h"
#include "course/runner/check_run.h"
#include "course/verify/verification.h"

// That of --course, or else the current folder if that is a course, or else NULL.
const char *instructors_course(const Arguments *arguments);

// Verifies an array of CourseEntry on the simulator, with a line of progress. Unless they all hold,
// it says on standard error what is wrong and that nothing was written, and returns EXIT_FAILED.
// Its warnings are added to `warnings`, each after its lesson's id.
ExitStatus verify_before_writing(const GPtrArray *entries, const Arguments *arguments,
                                 GPtrArray *warnings, GError **error);

// Verifies on the backend of --backend, and prints each lesson's report unless there is --json.
Verification *verify_and_print(const GPtrArray *entries, const Arguments *arguments,
                               GError **error);

// Checks one of a lesson's own programs as if it were an attempt.
CheckRun *check_step(const Lesson *lesson, unsigned step, const RunOptions *options,
                     GError **error);
