// One step of a lesson and the fixed program, built and run side by side on one case.
#pragma once

#include <gio/gio.h>

#include "course/lesson/lesson.h"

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

typedef enum {
    SIDE_PREPARING,
    SIDE_BUILDING,
    SIDE_RUNNING,
    SIDE_SIMULATING, // the GPU has finished, and the simulator is still looking for findings
    SIDE_DONE,
} SideStage;

// Called whenever either side's stage changes.
typedef void (*ComparisonProgress)(SideStage broken, SideStage fixed, void *user_data);

// Starts a comparison, and returns at once. `step` may be lesson_fixed_step. `progress`, which may
// be NULL, and `done` are called from the caller's thread-default main context with `user_data`.
// `done` is always called, last, when no process is left; cancelling gives G_IO_ERROR_CANCELLED.
void comparison_async(const Lesson *lesson, unsigned step, unsigned case_number,
                      const RunOptions *options, GCancellable *cancellable,
                      ComparisonProgress progress, GAsyncReadyCallback done, void *user_data);
Comparison *comparison_finish(GAsyncResult *async, GError **error);

// Works out `outputs_match`.
bool comparison_outputs_match(const Comparison *comparison);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// "preparing", "building" and so on. The string is static.
const char *side_stage_name(SideStage stage);
