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
} Transcript;

// One with no runs yet.
Transcript *transcript_new(const Lesson *lesson, const char *source);
Transcript *transcript_ref(const Transcript *transcript);
void transcript_unref(Transcript *transcript);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transcript, transcript_unref)

static inline const CaseRuns *transcript_case(const Transcript *transcript, unsigned number) {
    return &transcript->cases[number - 1];
}
