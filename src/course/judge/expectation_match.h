// Holds a run against what a lesson expects of it. Judging reads no file and starts nothing.
#pragma once

#include "course/lesson/lesson.h"

typedef struct {
    GPtrArray *failures; // of char *: sentences on what differed, which may quote the program
    GPtrArray *skipped;  // of char *: what could not be checked, such as "findings"
} Verdict;

// `fixed` is the fixed program's run of the same case, whose output is the right one. It may be
// NULL if the expectation leaves the output unchecked. The caller frees the verdict.
Verdict *judge(const RunResult *run, const Expectation *expectation, const RunResult *fixed,
               Tolerance tolerance);

Verdict *verdict_new(void);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
