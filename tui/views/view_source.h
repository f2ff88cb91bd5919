// What the keys of the Source tab need to know of it.
#pragma once

#include "tui/state/app.h"

// The fixed program has nothing to be compared with, and nor has an attempt while that is covered.
bool source_has_two_programs(const App *app);
bool source_shows_diff(const App *app);

// Whether a diff on a page as wide as this one has two columns.
bool source_is_side_by_side(const App *app, const Page *page);
