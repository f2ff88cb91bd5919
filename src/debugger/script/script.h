// The debugger as text: gdb's commands, one a line.
#pragma once

#include "debugger/session/session.h"
#include "text/layout/page.h"

// How a script prints.
typedef struct {
    Page *(*new_page)(void); // an empty one, as wide as the output
    void (*print_page)(const Page *page);
    void (*print_lines)(GBytes *text); // without wrapping them
    void (*print_error)(const char *message);

    // Called before each line is read, to flush the output. `prompt` is "" unless a person types.
    void (*prompt)(const char *prompt);
} ScriptOutput;

// Runs the commands in a file, or in standard input for "-". A command that fails gets a message
// and the rest go on; returns whether none did. `error` is set if the file cannot be read or the
// history is lost.
bool script_run(DebugSession *session, const char *path, const ScriptOutput *output,
                GError **error);
