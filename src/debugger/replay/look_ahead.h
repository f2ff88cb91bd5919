// Runs one warp ahead of its turn, which is how the debugger sees what a line is about to do, and
// shows a block's warps side by side. A process that does this has left the recorded history for
// good.
#pragma once

#include "debugger/replay/tracker.h"

typedef bool (*StepPredicate)(const ReplayStep *step, const void *data);

// Runs the warp until `should_stop` is true of a step, or it has to wait, or ends. Returns the
// lanes of that step, which have yet to run it; otherwise 0.
LaneMask run_warp_until(Warp *warp, StepPredicate should_stop, const void *data);

// Puts back the path that the simulator takes out of its warp while it notifies listeners of a
// step.
void restore_step_path(const ReplayStep *step);

// Forks a look-ahead process, which may change the device freely, and leaves its results in memory
// from shared_memory_new before it calls _exit. Returns true in that process, and false in the
// caller once that has ended.
bool fork_look_ahead(void);
