// Runs one warp out of its turn. That takes a worker off the history for good, which is how the
// debugger sees what a line is about to do, and a block's warps side by side.
#pragma once

#include "debugger/replay/tracker.h"

typedef bool (*Brake)(const Step *step, const void *data);

// Runs the warp until `brake` is true of a step, or it has to wait, or ends. Returns the lanes of
// that step, which have yet to run it; otherwise 0.
LaneMask drive_warp(Warp *warp, Brake brake, const void *data);

// Puts back the path that is taken out of its warp while a step is announced.
void drive_rest(const Step *step);

// Forks a scout, which may spoil the device as it likes, and reports in memory from board_share
// before it calls _exit. Returns true in the scout, and false in the caller once that has ended.
bool drive_scout(void);
