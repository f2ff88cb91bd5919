// Says where a kernel is when the program is stopped at a limit.
#pragma once

#include "sim/core/hooks.h"

// For a listener's `grid_started` and `call_returning`.
void run_limit_note_grid(Listener *self, Grid *grid);
void run_limit_note_return(Listener *self, const ApiFailure *failure);

// Ends the process once the warps have run so many instructions in all.
void run_limit_set_instructions(uint64_t most);

// For the signal's handler. If a kernel is running, returns true: it goes on to its next branch,
// where it is in a state to be looked at, and ends the process there.
bool run_limit_interrupt(void);
