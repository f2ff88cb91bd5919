// Values as gdb prints them.
#pragma once

#include "debugger/expr/value.h"

// gdb's letters for other ways to show a number.
#define FORMAT_LETTERS "xduotcfas"

// `letter` is one of those, or 0. Fails if the value's memory does not exist. The caller frees the
// result of both functions.
char *format_value(EvalContext *context, Value value, char letter);

// The same in little room, for a grid: reals have the fewest digits that tell them apart, and bytes
// are plain numbers.
char *format_cell(const EvalContext *context, Value value, char letter);
