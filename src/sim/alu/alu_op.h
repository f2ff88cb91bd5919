// An ALU operation is one arithmetic instruction with its types, such as add.s32, written as the C
// expression for one lane. The decoder finds every one that is defined, with no list to edit.
//
// A few operations have names that PTX lacks. The decoder builds other instructions from those.
#pragma once

#include <glib.h>

#include "ptx/vocabulary.h"
#include "sim/base/lanes.h"

enum { MAX_SOURCES = 4 };

// Pure arithmetic, on all 32 lanes. The result may be one of the sources.
typedef void (*Compute)(void *result, const void *a, const void *b, const void *c, const void *d);

typedef struct {
    const char *name; // the opcode, with underscores for its dots
    Compute compute;
    PtxType result;
    PtxType sources[MAX_SOURCES];
} AluOp;

// NULL if there is none. The operation is static.
const AluOp *alu_op_named(const char *opcode);
