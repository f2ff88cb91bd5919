// Everything that one program did in a lesson: all that judging it needs. A finished transcript is
// immutable and counted by reference, and owns what it points to.
#pragma once

#include "course/lesson/lesson.h"

typedef struct {
    RunResult *run;       // NULL for a case that was left out, after another ran out of time
    RunResult *simulated; // on the backend `sim`, that is `run` itself
} CaseRuns;

typedef struct {
    char *source;
    CaseRuns *cases;
    unsigned case_count;
    // The lesson's probed case once more, with the device's results perturbed. NULL if the program
    // had already failed it.
    RunResult *perturbed;
} CaseResults;

// One with no runs yet.
CaseResults *case_results_new(const Lesson *lesson, const char *source);
CaseResults *case_results_ref(const CaseResults *results);
void case_results_unref(CaseResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseResults, case_results_unref)

static inline const CaseRuns *case_results_at(const CaseResults *results, unsigned number) {
    return &results->cases[number - 1];
}
