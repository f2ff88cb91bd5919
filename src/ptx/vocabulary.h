// The words of the PTX ISA: its types, state spaces, mnemonics and special registers. Names are
// given without their leading dot, and returned strings are static.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PTX_NO_TYPE,
#define PTX_TYPE(constant, name, size, type_class) PTX_##constant,
#include "ptx/types.def"
#undef PTX_TYPE
} PtxType;

typedef enum {
    PTX_CLASS_PREDICATE,
    PTX_CLASS_BITS,
    PTX_CLASS_UNSIGNED,
    PTX_CLASS_SIGNED,
    PTX_CLASS_FLOAT,
    PTX_CLASS_PAIR, // two 16-bit floats in one register
} PtxTypeClass;

typedef enum { PTX_GENERIC, PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM } PtxSpace;

// PTX_NO_TYPE if the name is not a type's.
PtxType ptx_type_named(const char *name);
const char *ptx_type_name(PtxType type);
uint32_t ptx_type_size(PtxType type);
PtxTypeClass ptx_type_class(PtxType type);

// PTX_GENERIC if the name is not a state space's.
PtxSpace ptx_space_named(const char *name);

// Whether an opcode such as "ld.global.f32" starts with one of the ISA's mnemonics.
bool ptx_is_opcode(const char *opcode);
bool ptx_is_special_register(const char *name);
