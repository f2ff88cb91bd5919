// Which lane of a warp touches which sector of global memory, or which bank of shared memory.
#pragma once

#include "debugger/panes/formatting.h"

// Each access is a landmark. `focus` is a lane.
void show_accesses(Page *page, const AccessesReply *reply, int64_t focus, const char *main_file);
