// Values as gdb prints them.
#pragma once

#include "debugger/expr/value.h"

// gdb's letters for other ways to show a number.
#define FORMAT_LETTERS "xduotcfas"

// `letter` is one of those, or 0. It fails if the value is not in memory at all. The caller frees
// this text, and the next.
char *format_value(Viewpoint *viewpoint, Value value, char letter);

// The same in little room, for a grid: reals have the fewest digits that tell them apart, and bytes
// are plain numbers.
char *format_cell(const Viewpoint *viewpoint, Value value, char letter);
