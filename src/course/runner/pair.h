// Runs a program beside a lesson's fixed program, in the background. A comparison and a check are
// each a view of the two programs' results.
#pragma once

#include "course/runner/run_cases.h"

// Called from the main loop whenever either program's stage changes.
typedef void (*ComparisonProgress)(ProgramStage broken, ProgramStage fixed, void *user_data);

// Owns everything in it.
typedef struct {
    Lesson *lesson;
    RunOptions options;
    // Either a student's attempt, which is judged on every case, or else one step on one case.
    Attempt *attempt;
    unsigned step;
    unsigned case_number;

    CaseResults *broken; // what the attempt or the step did
    CaseResults *fixed;  // it may be known beforehand, from an earlier pair with the same options
} ProgramPair;

// Takes ownership of what `pair` holds, and returns at once. `progress` may be NULL. `done` is
// always called, last, when no process is left; cancelling gives G_IO_ERROR_CANCELLED.
void program_pair_async(ProgramPair pair, GCancellable *cancellable, ComparisonProgress progress,
                        GAsyncReadyCallback done, void *user_data);
ProgramPair *program_pair_finish(GAsyncResult *async, GError **error);

void program_pair_free(ProgramPair *pair);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProgramPair, program_pair_free)
