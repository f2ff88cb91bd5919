// The types of the source, from the DWARF.
#pragma once

#include "ptx/dwarf_tree.h"

typedef enum {
    DEBUG_VOID,
    DEBUG_BOOL,
    DEBUG_INTEGER,
    DEBUG_ENUM,
    DEBUG_REAL, // half and bfloat16 too, which the source has as structs
    DEBUG_POINTER,
    DEBUG_REFERENCE,
    DEBUG_ARRAY,
    DEBUG_STRUCT, // or a class or a union
    DEBUG_FUNCTION,
    DEBUG_ALIAS,     // a typedef
    DEBUG_QUALIFIED, // by its name: "const" or "volatile"
} DebugTypeKind;

typedef struct DebugType DebugType;

// A struct's member or base, a function's parameter, or an enumerator.
typedef struct {
    const char *name; // NULL for a base, or an anonymous struct or union
    const DebugType *type;
    uint64_t offset;   // or an enumerator's value
    uint8_t first_bit; // of a bit-field, counting from the lowest at `offset`
    uint8_t bit_count; // 0 for anything else
    bool is_base;
} DebugMember;

struct DebugType {
    DebugTypeKind kind;
    const char *name; // mangled, for some in namespaces; NULL for a derived one
    uint64_t size;
    const DebugType *target; // what it points to, holds, returns or stands for
    uint64_t count;          // of an array's elements; 0 if it is declared with []
    GArray *members;         // of DebugMember, or NULL
    PtxType format;          // of a real
    bool is_signed;
    bool is_union;
};

extern const DebugType DEBUG_VOID_TYPE;

// Without typedefs and qualifiers.
static inline const DebugType *debug_type_plain(const DebugType *type) {
    while (type->kind == DEBUG_ALIAS || type->kind == DEBUG_QUALIFIED)
        type = type->target;
    return type;
}

// Adds every type of the tree to `types`, which frees them with debug_type_free. Returns a table
// from each one's DwarfEntry to it, which the caller frees.
GHashTable *debug_types_read(const DwarfTree *tree, GPtrArray *types);
void debug_type_free(void *type);

// The type of a variable or the like, from that table.
const DebugType *debug_type_of(const DwarfTree *tree, GHashTable *table, const DwarfEntry *entry);
