// Finds the user's source line for an instruction of the program, from its debug information.
#pragma once

#include <elfutils/libdw.h>

#include "run/build/program.h"
#include "run/result/result.h"

typedef struct LineTable LineTable;

// The places that are found keep their strings in `result`. Both arguments must outlive the table.
LineTable *lines_new(const BuiltProgram *program, RunResult *result);
void lines_free(LineTable *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineTable, lines_free)

// The innermost line of the user's own that an address belongs to, through any functions of CUDA's
// or the system's headers that were inlined there. No place, if there is none.
Place lines_find(LineTable *lines, uint32_t address);

// Whether an address is directly in a function, inlined or not, of this name or a template of it.
bool lines_is_in_function(LineTable *lines, uint32_t address, const char *name);

// The function, inlined calls and blocks that an address is in, as Dwarf_Die from the outside in.
// The caller frees the array.
GArray *lines_scopes_at(const LineTable *lines, uint32_t address);

bool lines_declared_by_user(LineTable *lines, Dwarf_Die *entry);

// NULL for a program that was stripped.
Dwarf *lines_dwarf(const LineTable *lines);
