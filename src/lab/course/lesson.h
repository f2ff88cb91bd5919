// One lesson, as its lesson.yaml describes it (docs/lessons.md). A lesson is immutable and counted
// by reference, and owns everything that it points to. Steps and cases are numbered from 1.
#pragma once

#include "lab/course/error.h"
#include "lab/course/output.h"
#include "lab/run/result.h"

typedef enum {
    OUTPUT_UNCHECKED,
    OUTPUT_RIGHT,
    OUTPUT_WRONG,
    OUTPUT_UNDEFINED, // it rests on a race, or on memory that nothing wrote
} OutputClaim;

// What one step does on one case. A NULL string or vector claims nothing.
typedef struct {
    unsigned case_number;
    Outcome outcome;
    bool checks_code;
    int code; // the exit status or the signal, as in a RunResult
    char *crash_in;
    GStrv build_errors;     // alternatives
    char *failing_api;      // of the first call to fail; with NULL, none may
    GStrv failing_statuses; // alternatives
    bool checks_findings;
    bool findings[FINDING_KIND_COUNT]; // all of these must be there; with none set, none may be
    GStrv prints;
    OutputClaim output;
} Expectation;

typedef struct {
    char *title;
    char *symptom;
    char *repair;
    GStrv hints; // the gentlest first; never NULL
    char *patch; // the path of the diff from the step before; NULL in step 1
    bool detour; // a tempting repair that does not work
    Expectation *expectations;
    unsigned expectation_count;
} Step;

typedef struct {
    GStrv args; // never NULL
} Case;

typedef struct {
    char *id;
    char *root; // the course's folder
    char *title;
    char *summary;
    GStrv files; // paths of what goes beside the source; never NULL
    RunLimits limits;
    Tolerance tolerance;
    Case *cases;
    unsigned case_count; // at least 1
    Step *steps;
    unsigned step_count; // at least 1
} Lesson;

// Reads ROOT/lessons/ID/lesson.yaml, and checks that the files that it needs exist.
Lesson *lesson_load(const char *root, const char *id, GError **error);
Lesson *lesson_ref(const Lesson *lesson);
void lesson_unref(Lesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_unref)

// The number that stands for the fixed program wherever a step is asked for: one past the last.
static inline unsigned lesson_fixed_step(const Lesson *lesson) {
    return lesson->step_count + 1;
}

// The rest read the disk at each call, so they see edits. Text comes back as UTF-8 with plain
// newlines and no byte-order mark, and the caller frees it.

// lesson.md.
char *lesson_text(const Lesson *lesson, GError **error);

// A step's program: the broken one with the patches up to that step, or the fixed one.
char *lesson_source(const Lesson *lesson, unsigned step, GError **error);

// The user's say in how a lesson's programs run. All zeros leaves everything as it is.
typedef struct {
    Backend backend;
    RunLimits limits; // a limit of 0 keeps the lesson's
} RunOptions;

// Sets a request's backend, and the limits that the options give.
void run_options_apply(const RunOptions *options, RunRequest *request);

// A request to run `source`, under the name ID.cu, with the lesson's files and limits and a case's
// arguments.
RunRequest *lesson_request(const Lesson *lesson, const char *source, unsigned case_number,
                           const RunOptions *options);
