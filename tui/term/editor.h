// The user's editor, opened at a line.
#pragma once

#include <gio/gio.h>
#include <stdint.h>

// Starts $EDITOR, or else $VISUAL, nano or vi, on our terminal. A line of 0 leaves the place to
// the editor. The caller waits for the process.
GSubprocess *editor_start(const char *path, uint32_t line, GError **error);
