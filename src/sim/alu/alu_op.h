// A form is one arithmetic instruction with its types, such as add.s32, written as the C expression
// for one lane. Defining a form is all it takes for the decoder to find it.
//
// A few forms have names that PTX lacks. The decoder builds other instructions from those.
#pragma once

#include "sim/core/code.h"

typedef struct {
    const char *name; // the opcode, with underscores for its dots
    Compute compute;
    PtxType result;
    PtxType sources[MAX_SOURCES];
} Form;

// NULL if there is none. The form is static.
const Form *form_named(const char *opcode);
