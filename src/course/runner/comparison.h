// One step of a lesson and the fixed program, built and run side by side on one case.
#pragma once

#include "course/runner/pair.h"

typedef struct {
    char *source;
    RunResult *run;
    // The run to take findings from, which is always the simulator's, so that a student with a GPU
    // loses nothing. On the backend `sim` it is `run` itself.
    RunResult *simulated;
} ComparisonSide;

// Owns everything in it.
typedef struct {
    Lesson *lesson;
    unsigned step; // 0 where the broken side is a student's attempt
    unsigned case_number;
    ComparisonSide broken;
    ComparisonSide fixed;
    bool outputs_match; // both programs were built, and printed the same within the tolerance
} Comparison;

// One case of two programs' results. The caller frees it.
Comparison *comparison_new(const Lesson *lesson, unsigned step, unsigned case_number,
                           const CaseResults *broken, const CaseResults *fixed);

// Starts a comparison, as program_pair_async does. `step` may be lesson_fixed_step.
void comparison_async(const Lesson *lesson, unsigned step, unsigned case_number,
                      const RunOptions *options, GCancellable *cancellable,
                      ComparisonProgress progress, GAsyncReadyCallback done, void *user_data);
Comparison *comparison_finish(GAsyncResult *async, GError **error);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
