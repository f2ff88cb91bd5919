// The way from a lesson into the debugger, in the shape that tui/screen/actions.h has.
#pragma once

#include "tui/state/app.h"

// With `guided`, only where the key leads to a guided stop.
bool can_debug(const App *app, int guided);

// Opens at the selected call, finding or source line; or else at the guided stop.
void debug_here(App *app, int unused);
