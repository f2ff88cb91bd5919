// Sets the scene at an instant, says where the focused thread stands, and has the inspectors answer
// the tool's questions.
#pragma once

#include "debugger/replay/tracker.h"

// Returns the job's outcome; or NULL in a scout, whose device must run on.
json_t *look_at(const Step *step, const json_t *job);
