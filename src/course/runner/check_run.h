// Builds and runs an attempt and the fixed program on all of a lesson's cases, and judges it.
#pragma once

#include "course/judge/verdict.h"
#include "course/lesson/attempt.h"
#include "course/runner/comparison.h"

// Owns everything in it.
typedef struct {
    Lesson *lesson;
    CaseResults *attempt;
    CaseResults *fixed;
    Verdict *verdict;
} CheckRun;

// What to check. check_run_async copies what it needs, so nothing here has to outlive that call.
typedef struct {
    const Lesson *lesson;
    const Attempt *attempt;
    const CaseResults *fixed; // from an earlier check with the same options; or NULL
    const RunOptions *options;
} CheckRequest;

// Starts a check, as program_pair_async does.
void check_run_async(const CheckRequest *request, GCancellable *cancellable,
                     ComparisonProgress progress, GAsyncReadyCallback done, void *user_data);
CheckRun *check_run_finish(GAsyncResult *async, GError **error);

void check_run_free(CheckRun *check_run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckRun, check_run_free)

// One case as a comparison, with the attempt for the broken side; NULL if it was skipped. The
// caller frees it.
Comparison *check_run_case(const CheckRun *check_run, unsigned case_number);
