// The debugger's way into the program, whose run it records as a history of checkpoints.
#pragma once

#include "checks/report/findings.h"

// Does nothing unless the tool has asked for a history. `findings` may be NULL.
void debug_attach(Findings *findings);
bool debug_is_attached(void);

// The tool has been told of this call, which is about to return. No other thread may be in the
// simulator.
void debug_note_call(uint64_t call);
