// Holds a run against what a lesson expects of it. Judging reads no file and starts nothing.
#pragma once

#include "lab/course/lesson.h"

// Each string is a clause, "expected exit status 0, but got 1", and may hold a program's own text.
typedef struct {
    GPtrArray *failures; // of char *; empty if the run is as expected
    GPtrArray *skipped;  // of char *: claims that the run's backend cannot check
} Verdict;

// What every fixed program does on every case: it exits with 0, with no failing call or finding.
extern const Expectation FIXED_EXPECTATION;

// `fixed` is the fixed program's run of the same case, whose output is the right one. It may be
// NULL if the expectation leaves the output unchecked. The caller frees the verdict.
Verdict *judge(const RunResult *run, const Expectation *expectation, const RunResult *fixed,
               Tolerance tolerance);

void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
