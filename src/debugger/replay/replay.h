// A worker: it runs the device on from a checkpoint, does the job on the board, and ends. It never
// goes back to host code, so nothing that the program does to the world happens twice.
#pragma once

#include "debugger/replay/tracker.h"

// Takes up the job at the checkpoint's own instant. If it returns, the device must run on.
void replay_begin(const Step *step);

// Ends a worker whose task has; in the program it does nothing.
void replay_end_task(void);
