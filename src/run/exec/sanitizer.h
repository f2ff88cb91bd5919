// Gets findings on a GPU from NVIDIA's compute-sanitizer. Each of its tools has a run of its own,
// after the plain one that gives the result its output and statuses, since the tools change both.
#pragma once

#include "run/build/build.h"

// Returns the path of the job's compute-sanitizer, or says why the job cannot have one. The caller
// frees it.
char *sanitizer_find(const Job *job, GError **error);

// Adds findings to the result of the plain run, which began reading its input at `input_start`; or
// at -1, if that input cannot be read again.
bool sanitizer_run(const Job *job, const Build *build, off_t input_start, RunResult *result,
                   GError **error);
