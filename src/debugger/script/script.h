// The debugger as text: gdb's commands, one a line.
#pragma once

#include "debugger/session/session.h"

// Carries out the commands in a file, or in standard input for "-". A command that fails gets a
// message and the rest go on; returns whether none did. `error` is set if the file cannot be read
// or the history is lost.
bool script_run(DebugSession *session, const char *path, GError **error);
