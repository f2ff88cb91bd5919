// A student's way through one lesson: the step and case they are on, the hints they have asked
// for, and every result so far. It runs what is missing in the background, and draws nothing.
#pragma once

#include "lab/course/comparison.h"
#include "text/line.h"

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
    void (*finished)(void *user_data); // a trial has ended
    void *user_data;
    unsigned jobs; // that may still have processes, the cancelled ones included
} Workshop;

typedef struct {
    const Lesson *lesson;
    Workshop *workshop;
    unsigned step; // up to lesson_fixed_step
    unsigned case_number;
    unsigned *hints_seen; // by step
    GPtrArray *extras;    // of ExtraFile
    Trial *trials;
    Job *job; // the current trial's, while it runs
} Study;

typedef struct {
    char *name;
    char *text;
} ExtraFile;

Study *study_new(const Lesson *lesson, Workshop *workshop);
void study_free(Study *study);

// Moves to a step and a case, and runs them unless their result is known.
void study_go(Study *study, unsigned step, unsigned case_number);
void study_rerun(Study *study);
void study_cancel(Study *study);

// The current step's trial, on the current case or on any.
const Trial *study_trial(const Study *study);
const Trial *study_trial_of(const Study *study, unsigned case_number);

// The current step; NULL on the fixed program.
const Step *study_step(const Study *study);

// "broken", "step 2" or "fixed". The string is interned.
const char *study_step_name(const Study *study, unsigned step);

// A step's program, as it was run if it has been. The caller frees it.
char *study_source(const Study *study, unsigned step, GError **error);

// Whether a file that a result names is the program itself, or else which extra file, if any.
bool study_is_program(const Study *study, const char *file);
const ExtraFile *study_extra(const Study *study, const char *file);
