// Resets a lesson, and undoes a reset. Neither loses an edit: the attempt that is replaced is first
// saved as old/ID.N.cu.
#pragma once

#include "course/workspace/workspace.h"

// Names within the workspace. Either may be NULL.
typedef struct {
    char *kept;     // where the replaced attempt was saved, unless it was the broken program
    char *restored; // after an undo, the file in old/ that was restored
} Swap;

void swap_clear(Swap *swap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Swap, swap_clear)

// Puts the broken program in the attempt's place.
bool workspace_reset(Workspace *workspace, const Lesson *lesson, Swap *swap, GError **error);

// Puts back the attempt that was kept last.
bool workspace_undo_reset(Workspace *workspace, const Lesson *lesson, Swap *swap, GError **error);
