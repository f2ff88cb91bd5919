// The start and the end of a history, and the messages that say why it ends.
#pragma once

#include "debugger/session/state.h"

// Goes to the start or the end, and says how the program ended.
bool ends_go(DebugSession *session, Direction direction, GError **error);

// Refuses to go to something that happened outside the history, after so many calls.
bool ends_refuse(const DebugSession *session, uint64_t calls, GError **error);
