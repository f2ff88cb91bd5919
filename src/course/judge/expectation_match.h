// Compares a run with what a lesson expects of it. This reads no file and starts no process.
#pragma once

#include "course/lesson/lesson.h"

typedef struct {
    GPtrArray *failures; // of char *: sentences on what differed, which may quote the program
    GPtrArray *skipped;  // of char *: what could not be checked, such as "findings"
} Mismatches;

// `fixed` is the fixed program's run of the same case, whose output is the right one. It may be
// NULL if the expectation leaves the output unchecked. The caller frees the result.
Mismatches *expectation_match(const RunResult *run, const Expectation *expectation,
                              const RunResult *fixed, Tolerance tolerance);

Mismatches *mismatches_new(void);
void mismatches_free(Mismatches *mismatches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mismatches, mismatches_free)
