// The two ends of a history, and why it has them.
#pragma once

#include "debugger/session/state.h"

// Goes to the first moment or the last, and says how the program ended.
bool ends_go(DebugSession *session, Direction direction, GError **error);

// Refuses to go to something that happened outside the history, after so many calls.
bool ends_refuse(const DebugSession *session, uint64_t calls, GError **error);
