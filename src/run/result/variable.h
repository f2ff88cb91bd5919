// One number or pointer in the host program, which may be a part of a larger variable.
#pragma once

#include <glib.h>
#include <string.h>

#include "wire/protocol.h"

typedef struct {
    char *name;    // "d_out", "matrices[1].data"
    char *type;    // "int"; NULL for a pointer
    char *pointee; // what a pointer points to: "int", "int *"; NULL for void, or if it has no name
    uint64_t size;
    WireValueClass value_class;
    uint64_t elements;  // from it to the end of the array that it is in; 0 if that is not known
    uint64_t remaining; // bytes from it to the end of the whole variable
    bool is_temporary;  // it is local to a function that returns a pointer, likely this one
    int line;           // of its declaration; 0 if that is not known
} HostVariable;

// Renames "rows[0][0]" to "rows".
static inline void variable_name_whole(HostVariable *variable) {
    while (g_str_has_suffix(variable->name, "[0]"))
        *strrchr(variable->name, '[') = '\0';
}

static inline void variable_free(HostVariable *variable) {
    g_free(variable->name);
    g_free(variable->type);
    g_free(variable->pointee);
    g_free(variable);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HostVariable, variable_free)
