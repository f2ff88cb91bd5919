// What a name means: one of CUDA's own, a variable, an enumerator, or an allocation of the host's.
#pragma once

#include "debugger/expr/value.h"

// The last two say how other threads of the grid, at the same instruction, can find it quickly.
typedef struct {
    Value value;                // with no type if the name is not known
    const DebugVariable *local; // it is this variable of the innermost frame
    bool is_common;             // it is the same for them
} Meaning;

Meaning names_find(const Viewpoint *viewpoint, const char *name);

// A pointer to the newest allocation of that name that has been made by now.
bool names_find_allocation(const Viewpoint *viewpoint, const char *name, Value *value);

// Of a variable of the walker's function.
Value variable_value(const Viewpoint *viewpoint, const DebugVariable *variable, Walker walker);

// A variable that outlives calls.
typedef struct {
    const DebugVariable *variable;
    Value value;
} Global;

// The block's shared arrays, then the program's variables that are declared outside functions; or
// just those of one name. The caller frees the array of Global.
GArray *names_globals(const Viewpoint *viewpoint, const char *name);
