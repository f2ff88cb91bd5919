// What `nvcc -G` says of the source's functions, scopes and variables. A *position* is the index of
// an instruction in its function. The module owns all of it.
#pragma once

#include "ptx/debug_type.h"

// The position of a variable's only binding, for which the DWARF names none.
#define DEBUG_UNPLACED UINT32_MAX

// A thread that comes to `position` has the variable's value in a register, or as a constant.
typedef struct {
    uint32_t position;
    DwarfLocationKind kind; // never DWARF_IN_SYMBOL
    uint64_t number;        // the register's index, or the constant
} DebugBinding;

typedef struct DebugScope DebugScope;

typedef struct {
    const char *name; // mangled, for one in a namespace
    const DebugType *type;
    uint64_t size; // 0 if it is not known
    uint32_t file;
    uint32_t line;
    bool is_parameter;
    const DebugScope *scope; // NULL at the level of the file

    // Where it lies: so far into a PTX variable, such as a kernel's parameter or the function's
    // `__local_depot`. NULL for one that lives in registers, and has bindings instead.
    const char *symbol;
    uint64_t offset;
    GArray *bindings; // of DebugBinding
} DebugVariable;

// A function, an inlined call or a block.
struct DebugScope {
    const char *function;    // its name; NULL for a block
    const DebugType *result; // what it returns
    const DebugScope *parent;
    uint32_t start; // from the first of its positions to just past the last
    uint32_t end;
    uint32_t call_file; // of an inlined call
    uint32_t call_line;
    GPtrArray *variables; // of DebugVariable, with the parameters in their order
    GPtrArray *scopes;    // of DebugScope
};

struct DebugInfo {
    GStringChunk *strings;
    GPtrArray *types;      // of DebugType
    GPtrArray *variables;  // of DebugVariable: all, in whichever scope
    GHashTable *functions; // PtxFunction to DebugScope
    GHashTable *in_symbol; // a PTX variable's name, to a GPtrArray of DebugVariable
};

// The information is read when first asked for. It is empty for a module without DWARF, and has
// what came before the damage in one with damaged DWARF.
const DebugInfo *debug_info_of(PtxModule *module);
void debug_info_free(DebugInfo *info);

// Adds a variable, with no bindings yet, to its scope.
DebugVariable *debug_info_add_variable(const DebugInfo *info, DebugVariable variable);

// The largest variable that starts at this offset in a PTX variable, or NULL.
const DebugVariable *debug_info_variable_at(const DebugInfo *info, const char *symbol,
                                            uint64_t offset);

// The innermost scope that holds the position, or NULL if the function is not described.
const DebugScope *debug_info_scope_at(const DebugInfo *info, const PtxFunction *function,
                                      uint32_t position);

// The return that the decoder adds after a function's last instruction counts as that one.
static inline uint32_t position_in(const PtxFunction *function, const PtxInstruction *instruction) {
    const uintptr_t offset = (uintptr_t)instruction - (uintptr_t)function->instructions->data;
    return (uint32_t)MIN(offset / sizeof *instruction, MAX(function->instructions->len, 1) - 1);
}
