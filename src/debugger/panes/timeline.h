// The host's calls and the grids that ran among them, in the order in which they happened.
#pragma once

#include "debugger/session/session.h"
#include "text/layout/page.h"

// `grids` is of GridEntry. It shows up to `reach` entries each way from the present one, which has
// ▶ and is a landmark. A line's left subject is its Call, or its right subject its GridEntry.
void show_timeline(Page *page, const RunResult *run, const GArray *grids, const Stop *stop,
                   size_t reach);
