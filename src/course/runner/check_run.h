// Builds and runs an attempt and the fixed program on all of a lesson's cases, and assesses it.
#pragma once

#include "course/judge/verdict.h"
#include "course/lesson/attempt.h"
#include "course/runner/comparison.h"

// Owns everything in it.
typedef struct {
    Lesson *lesson;
    Transcript *attempt;
    Transcript *fixed;
    Assessment *assessment;
} Examination;

// What to examine. Nothing in it need outlive the call that it is given to.
typedef struct {
    const Lesson *lesson;
    const Attempt *attempt;
    const Transcript *fixed; // from an earlier examination with the same options; or NULL
    const RunOptions *options;
} Candidate;

// Starts an examination, and returns at once. The callbacks are as for comparison_async, with the
// attempt for the broken side.
void examination_async(const Candidate *candidate, GCancellable *cancellable,
                       ComparisonProgress progress, GAsyncReadyCallback done, void *user_data);
Examination *examination_finish(GAsyncResult *async, GError **error);

void examination_free(Examination *examination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Examination, examination_free)

// One case as a comparison, with the attempt for the broken side; NULL if it was left out. The
// caller frees it.
Comparison *examination_case(const Examination *examination, unsigned case_number);
