// A student's way through one lesson: their attempt or the step they are on, the case, the hints
// they have asked for, and every result so far. It runs what is missing in the background, and
// draws nothing.
#pragma once

#include "course/workspace/workspace.h"
#include "text/layout/line.h"

// Stands for the student's own program wherever a step is asked for.
enum { STEP_ATTEMPT = 0 };

typedef enum {
    STEP_RUN_NOT_STARTED,
    STEP_RUN_RUNNING,
    STEP_RUN_CANCELLED,
    STEP_RUN_FAILED,
    STEP_RUN_DONE
} StepRunStatus;

// One step against the fixed program, on one case.
typedef struct {
    StepRunStatus status;
    ProgramStage stages[SIDE_COUNT]; // while it runs
    gint64 started;                  // on the monotonic clock
    GError *error;                   // if it failed: why the programs could not be run
    Comparison *comparison;          // if it is done
} StepRun;

typedef struct LessonJob LessonJob;

// What the runs of all lessons share.
typedef struct {
    const RunOptions *options;
    Workspace *workspace;              // NULL until the student has one
    void (*finished)(void *user_data); // a step's run has ended
    void (*changed)(void *user_data);  // something other than a key has changed the state
    void *user_data;
    unsigned jobs; // that may still have processes, the cancelled ones included
} RunContext;

typedef struct {
    const Lesson *lesson;
    RunContext *context;
    unsigned step; // from STEP_ATTEMPT up to lesson_fixed_step
    unsigned case_number;
    unsigned *hints_seen; // by step, for as long as there is no workspace to count them
    GPtrArray *extras;    // of ExtraFile
    StepRun *step_runs;
    CheckRun *check_run; // of the attempt as it is; NULL until that is done
    CaseResults *fixed;  // from the latest check, for the next
    LessonJob *job;      // the current step's, while it runs
} LessonState;

typedef struct {
    char *name;
    char *text;
} ExtraFile;

LessonState *lesson_state_new(const Lesson *lesson, RunContext *context);
void lesson_state_free(LessonState *state);

// Moves to a step and a case, and runs them unless their result is known. An attempt runs on all
// its cases at once, and then moves to the first that fails.
void lesson_state_go(LessonState *state, unsigned step, unsigned case_number);
void lesson_state_rerun(LessonState *state);
void lesson_state_cancel(LessonState *state);

// Forgets the attempt's results, as its files have changed.
void lesson_state_outdate_attempt(LessonState *state);

// The current step's run, on the current case or on any.
const StepRun *lesson_state_run(const LessonState *state);
const StepRun *lesson_state_run_of(const LessonState *state, unsigned case_number);

static inline bool lesson_state_is_attempt(const LessonState *state) {
    return state->step == STEP_ATTEMPT;
}

static inline bool lesson_state_is_fixed(const LessonState *state) {
    return state->step == lesson_fixed_step(state->lesson);
}

// NULL unless the attempt is on show and has been checked.
const Verdict *lesson_state_verdict(const LessonState *state);

// The step whose text is shown: the current one, or the one that the attempt has reached.
// lesson_state_step is NULL if that is the fixed program.
unsigned lesson_state_text_step(const LessonState *state);
const Step *lesson_state_step(const LessonState *state);

// The last step of which the student may be told, and whether the solution is kept from them.
unsigned lesson_state_last_visible_step(const LessonState *state);
bool lesson_state_is_covered(const LessonState *state);

// How many of that step's hints have been shown; and showing one more.
unsigned lesson_state_hints_seen(const LessonState *state);
void lesson_state_take_hint(LessonState *state);

// "yours", "broken", "step 2" or "fixed". The string is interned.
const char *lesson_state_step_name(const LessonState *state, unsigned step);

// A step's program, as it was run if it has been. The caller frees it.
char *lesson_state_source(const LessonState *state, unsigned step, GError **error);

// Whether a file that a result names is the program itself, or else which extra file, if any.
bool lesson_state_is_program(const LessonState *state, const char *file);
const ExtraFile *lesson_state_extra(const LessonState *state, const char *file);
