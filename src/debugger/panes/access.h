// Which lane of a warp touches which sector of global memory, or which bank of shared memory.
#pragma once

#include "debugger/panes/answer.h"

// An answer to `accesses`. Each access is a landmark. `focus` is a lane.
void show_accesses(Page *page, const json_t *reply, int64_t focus, const char *main_file);
