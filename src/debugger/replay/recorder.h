// The recorder runs in the program itself, and records the run as a history of checkpoints.
#pragma once

#include "checks/report/findings.h"

// Does nothing unless the tool has asked for a history. `findings` may be NULL.
void recorder_attach(Findings *findings);
bool recorder_is_attached(void);

// The tool has been told of this call, which is about to return. No other thread may be in the
// simulator.
void recorder_note_call(uint64_t call);
