// What only the source's text tells, since nvcc leaves it out of the DWARF: macros, constants at
// the level of the file, and a template's arguments.
#pragma once

#include "debugger/frames/eval_context.h"

// The expression that a name stands for; NULL unless there is exactly one. The caller frees it.
char *constants_find(const Viewpoint *viewpoint, const char *name);

bool constants_is_macro(const char *name);

// Whether the present function seems to have declared it by now.
bool constants_is_declared_here(const Viewpoint *viewpoint, const char *name);
