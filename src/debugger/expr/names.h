// Resolves a name: to one of CUDA's built-ins, a variable, an enumerator, or a host allocation.
#pragma once

#include "debugger/expr/value.h"

// `local` and `is_common` let other threads of the grid, at the same instruction, skip the search.
typedef struct {
    Value value;                // with no type if the name is not known
    const DebugVariable *local; // it is this variable of the innermost frame
    bool is_common;             // the value is the same for all of those threads
} ResolvedName;

ResolvedName names_find(const EvalContext *context, const char *name);

// A pointer to the newest allocation of that name that has been made by now.
bool names_find_allocation(const EvalContext *context, const char *name, Value *value);

// The value of a variable of the function that `point` is in.
Value variable_value(const EvalContext *context, const DebugVariable *variable, ProgramPoint point);

// A variable that outlives calls.
typedef struct {
    const DebugVariable *variable;
    Value value;
} GlobalVariable;

// The block's shared arrays, then the program's variables that are declared outside functions; or
// just those of one name. The caller frees the array of GlobalVariable.
GArray *names_globals(const EvalContext *context, const char *name);
