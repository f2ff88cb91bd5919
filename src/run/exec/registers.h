// -G changes how many registers a kernel needs, so it can both cause and hide a launch that needs
// too many. Where the simulator has such a doubt, an optimised build settles it.
#pragma once

#include "run/result/monitor.h"
#include "run/result/result.h"

// Adds to the result's findings. It builds nothing unless there are doubts, and never runs the
// program again.
void registers_settle_doubts(RunResult *result, const RunRequest *request,
                             const RunMonitor *monitor);
