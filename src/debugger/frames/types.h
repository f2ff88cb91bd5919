// C's own types, and those that expressions name or derive. They last as long as the process.
#pragma once

#include "debugger/frames/eval_context.h"

extern const DebugType TYPE_BOOL, TYPE_CHAR, TYPE_BYTE, TYPE_INT, TYPE_UNSIGNED, TYPE_LONG,
    TYPE_UNSIGNED_LONG, TYPE_FLOAT, TYPE_DOUBLE;

const DebugType *type_pointer_to(const DebugType *target);
const DebugType *type_array_of(const DebugType *element, uint64_t count);

// An array that is declared with [] has as many elements as fit; any other type stays as it is.
const DebugType *type_filling(const DebugType *type, uint64_t size);

// C's and CUDA's: "long unsigned int", "size_t", "float4". NULL for any other name.
const DebugType *type_built_in(const char *name);

// Reads "const Particle *" or "float (*)[16]". NULL if the program has no such type.
const DebugType *type_from_text(const EvalContext *context, const char *text);

// What an array of any dimensions is made of; any other type itself.
const DebugType *type_element(const DebugType *type);

static inline DebugTypeKind type_kind(const DebugType *type) {
    return debug_type_plain(type)->kind;
}

static inline bool type_is_integer(const DebugType *type) {
    return type_kind(type) >= DEBUG_BOOL && type_kind(type) <= DEBUG_ENUM;
}

static inline bool type_is_number(const DebugType *type) {
    return type_is_integer(type) || type_kind(type) == DEBUG_REAL;
}

static inline bool type_is_scalar(const DebugType *type) {
    return type_is_number(type) || type_kind(type) == DEBUG_POINTER;
}

// The caller frees each of these.
char *type_text(const DebugType *type);       // "const float *"
char *type_bare_text(const DebugType *type);  // without the outer qualifiers
char *type_definition(const DebugType *type); // with a struct's members, or an enum's

// What the source calls something that the DWARF may name in mangled form: "ns::count".
char *source_name(const char *name);

// Whether the user means it by `wanted`, which may leave out namespaces.
bool source_name_is(const char *name, const char *wanted);
