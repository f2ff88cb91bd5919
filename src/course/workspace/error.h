// Why a workspace cannot be used. Each message is whole sentences that say what to do next.
#pragma once

#include <glib.h>

#define WORKSPACE_ERROR workspace_error_quark()
GQuark workspace_error_quark(void);

typedef enum {
    WORKSPACE_ERROR_NOT_FOUND, // no workspace, no attempt, or nothing to undo
    WORKSPACE_ERROR_TOO_NEW,   // a later cudalab wrote it
    WORKSPACE_ERROR_FAILED,    // a file cannot be read or written
} WorkspaceError;
