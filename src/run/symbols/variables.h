// Finds the host program's variable that lay at some address, from its debug information.
#pragma once

#include "run/result/variable.h"
#include "run/symbols/lines.h"

// NULL if no variable of the user's starts there, or has a member or an element that does.
HostVariable *variables_find(LineTable *lines, WireVariable holder);

// What the source calls the pointer that a line's one allocation is stored in, as in "rows[i]"; or
// NULL. It serves for those on the heap. The caller frees it.
char *variables_allocated_at(const BuiltProgram *program, Place place);
