// Resets a lesson, and undoes a reset. Neither loses an edit: the attempt that is replaced is first
// saved as old/ID.N.cu.
#pragma once

#include "course/workspace/workspace.h"

// Names within the workspace. Either may be NULL.
typedef struct {
    char *kept;     // where the replaced attempt was saved, unless it was the broken program
    char *restored; // after an undo, the file in old/ that was restored
} ResetFiles;

void reset_files_clear(ResetFiles *swap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResetFiles, reset_files_clear)

// Puts the broken program in the attempt's place.
bool workspace_reset(Workspace *workspace, const Lesson *lesson, ResetFiles *swap, GError **error);

// Puts back the attempt that was kept last.
bool workspace_undo_reset(Workspace *workspace, const Lesson *lesson, ResetFiles *swap,
                          GError **error);
