// The runs of one program on a lesson's cases, which is all that judging it needs. Once finished, a
// CaseResults is immutable and reference-counted. It owns what it points to.
#pragma once

#include "course/lesson/lesson.h"

typedef struct {
    RunResult *run;       // NULL for a case that was not run
    RunResult *simulated; // on the backend `sim`, that is `run` itself
} CaseRuns;

typedef struct {
    char *source;
    CaseRuns *cases;
    unsigned case_count;
    // A second run of lesson_perturbed_case, with the device's results perturbed. NULL if the
    // program failed that case the first time.
    RunResult *perturbed;
} CaseResults;

// Returns results with no runs yet.
CaseResults *case_results_new(const Lesson *lesson, const char *source);
CaseResults *case_results_ref(const CaseResults *results);
void case_results_unref(CaseResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CaseResults, case_results_unref)

static inline const CaseRuns *case_results_at(const CaseResults *results, unsigned number) {
    return &results->cases[number - 1];
}
