// Calls in a PTX function's text: what they call, and with what.
#pragma once

#include "sim/core/program.h"

typedef struct {
    const char *name;            // NULL for a call through a pointer
    Function *callee;            // NULL for that too, and for a function that has no PTX
    const PtxOperand *results;   // a list; NULL if there are none
    const PtxOperand *arguments; // likewise
} PtxCall;

// Returns false for an instruction that is no call.
bool call_read(const Function *caller, const PtxInstruction *instruction, PtxCall *call);

// The function, and every Function that it may call by name. The caller frees the array.
GPtrArray *reachable_functions(Function *function);

// Whether `test` holds for any instruction of those functions.
typedef bool (*InstructionTest)(const Function *function, const PtxInstruction *instruction);
bool may_reach(Function *function, InstructionTest test);
