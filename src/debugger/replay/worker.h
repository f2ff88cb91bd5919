// A worker: it runs the device on from a checkpoint, does the job in the shared state, and ends. It
// never goes back to host code, so nothing that the program does to the world happens twice.
#pragma once

#include "debugger/replay/tracker.h"

// Starts the job, at the checkpoint's own time. If this returns, the device must run on.
void replay_worker_begin(const ReplayStep *step);

// Ends a worker when its task ends; in the program it does nothing.
void replay_worker_end_task(void);
