// The fixed program's results, as a student pack keeps them in place of its source: what it
// printed, how it ended and its counts in total. Its calls and its lines would show the repair.
#pragma once

#include <jansson.h>

#include "course/judge/case_results.h"

// The first `case_count` cases, as they ran on the simulator. The caller owns the object.
json_t *stored_results_to_json(const Lesson *lesson, const CaseResults *fixed, unsigned case_count);

// Reads a sealed lesson's stored results. Fails if they were made with other arguments than the
// lesson's cases have.
CaseResults *stored_results_load(const Lesson *lesson, GError **error);

// The backend to run a lesson on. Stored results and grades are the simulator's, so that is what
// `auto` means in a student pack.
bool lesson_backend(const Lesson *lesson, Backend wanted, Backend *backend, GError **error);
