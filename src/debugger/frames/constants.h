// Reads from the source text what nvcc leaves out of the DWARF: macros, file-scope constants and
// template arguments.
#pragma once

#include "debugger/frames/eval_context.h"

// The expression that a name stands for; NULL unless there is exactly one. The caller frees it.
char *constants_find(const EvalContext *context, const char *name);

bool constants_is_macro(const char *name);

// Whether the present function seems to have declared the name by now.
bool constants_is_declared_here(const EvalContext *context, const char *name);
