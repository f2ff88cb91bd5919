// The job that inspects one time in the history: builds the StopState, says where the focused
// thread is, and replies to the tool's queries.
#pragma once

#include "debugger/replay/tracker.h"

// Returns the job's outcome; or NULL in a look-ahead process, whose device must run on.
json_t *inspect_job_run(const ReplayStep *step, const json_t *job);
