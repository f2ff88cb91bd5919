// Runs a program on a lesson's cases so that nothing but the program decides what is recorded: one
// case at a time, in the sandbox, within limits that a busy machine does not move.
#pragma once

#include <gio/gio.h>

#include "course/judge/case_results.h"
#include "course/lesson/attempt.h"

enum { MARKING_BUILD_SECONDS = 60 }; // unless the options say otherwise

typedef struct {
    const Lesson *lesson;
    const RunOptions *options;
    const Confinement *confinement; // may be NULL
    const CaseResults *fixed;       // which sets the limits on instructions; NULL while it is made
    GCancellable *cancellable;
} Terms;

// Each blocks, and fails only if cudalab cannot do a run at all.
CaseResults *record(const Terms *terms, const Attempt *attempt, GError **error);

// Runs a case of a transcript's program again, with the device's results perturbed.
RunResult *record_perturbed(const Terms *terms, const Attempt *attempt, const CaseResults *results,
                            unsigned case_number, GError **error);
