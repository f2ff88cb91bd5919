// Says where a kernel is when the program is stopped at its limit of time or of instructions.
#pragma once

#include "sim/core/hooks.h"

// For a listener's `grid_started` and `call_returning`.
void run_limit_note_grid(Listener *self, Grid *grid);
void run_limit_note_return(Listener *self, const ApiFailure *failure);

// Ends the process once the warps have run so many instructions in all.
void run_limit_set_instructions(uint64_t most);

// For the signal handler. Returns true if a kernel is running. The kernel then goes on to its next
// branch, where its state is consistent, and the process ends there.
bool run_limit_interrupt(void);
