// Runs a built program under the tracer, on the job's backend.
#pragma once

#include "run/build/build.h"

// Fills in all of `result` that comes from running. Fails only if the program cannot be started,
// or the run is cancelled.
bool execute_build(const Job *job, const Build *build, RunResult *result, GError **error);

// Adds what a program on a GPU needs in its environment to find NVIDIA's libraries.
void execute_add_toolkit_libraries(const Job *job, GStrvBuilder *variables);
