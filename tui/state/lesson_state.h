// A student's way through one lesson: their attempt or the step they are on, the case, the hints
// they have asked for, and every result so far. It runs what is missing in the background, and
// draws nothing.
#pragma once

#include "course/workspace/workspace.h"
#include "text/layout/line.h"

// Stands for the student's own program wherever a step is asked for.
enum { STEP_ATTEMPT = 0 };

typedef enum { TRIAL_UNTRIED, TRIAL_RUNNING, TRIAL_CANCELLED, TRIAL_FAILED, TRIAL_DONE } TrialState;

// One step against the fixed program, on one case.
typedef struct {
    TrialState state;
    SideStage stages[SIDE_COUNT]; // while it runs
    gint64 started;               // on the monotonic clock
    GError *error;                // if it failed: why the programs could not be run
    Comparison *comparison;       // if it is done
} Trial;

typedef struct Job Job;

// What all studies share.
typedef struct {
    const RunOptions *options;
    Workspace *workspace;              // NULL until the student has one
    void (*finished)(void *user_data); // a trial has ended
    void (*changed)(void *user_data);  // something other than a key has changed the state
    void *user_data;
    unsigned jobs; // that may still have processes, the cancelled ones included
} Workshop;

typedef struct {
    const Lesson *lesson;
    Workshop *workshop;
    unsigned step; // from STEP_ATTEMPT up to lesson_fixed_step
    unsigned case_number;
    unsigned *hints_seen; // by step, for as long as there is no workspace to count them
    GPtrArray *extras;    // of ExtraFile
    Trial *trials;
    CheckRun *check_run; // of the attempt as it is; NULL until that is done
    CaseResults *fixed;  // from the latest examination, for the next
    Job *job;            // the current step's, while it runs
} Study;

typedef struct {
    char *name;
    char *text;
} ExtraFile;

Study *study_new(const Lesson *lesson, Workshop *workshop);
void study_free(Study *study);

// Moves to a step and a case, and runs them unless their result is known. An attempt runs on all
// its cases at once, and then moves to the first that fails.
void study_go(Study *study, unsigned step, unsigned case_number);
void study_rerun(Study *study);
void study_cancel(Study *study);

// Forgets the attempt's results, as its files have changed.
void study_outdate_attempt(Study *study);

// The current step's trial, on the current case or on any.
const Trial *study_trial(const Study *study);
const Trial *study_trial_of(const Study *study, unsigned case_number);

static inline bool study_is_attempt(const Study *study) {
    return study->step == STEP_ATTEMPT;
}

static inline bool study_is_fixed(const Study *study) {
    return study->step == lesson_fixed_step(study->lesson);
}

// NULL unless the attempt is on show and has been examined.
const Verdict *study_verdict(const Study *study);

// The step that the story is at: the current one, or the one that the attempt has come to. The
// second is NULL if that is the fixed program.
unsigned study_story_step(const Study *study);
const Step *study_step(const Study *study);

// The last step of which the student may be told, and whether the solution is kept from them.
unsigned study_horizon(const Study *study);
bool study_is_covered(const Study *study);

// How many of that step's hints have been shown; and showing one more.
unsigned study_hints_seen(const Study *study);
void study_take_hint(Study *study);

// "yours", "broken", "step 2" or "fixed". The string is interned.
const char *study_step_name(const Study *study, unsigned step);

// A step's program, as it was run if it has been. The caller frees it.
char *study_source(const Study *study, unsigned step, GError **error);

// Whether a file that a result names is the program itself, or else which extra file, if any.
bool study_is_program(const Study *study, const char *file);
const ExtraFile *study_extra(const Study *study, const char *file);
