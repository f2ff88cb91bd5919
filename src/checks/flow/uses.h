// What a thread does with a value that it reads from memory: whether it waits for it, stores it, or
// hands it to an atomic. The answer depends on who called the function that does the reading.
#pragma once

#include "checks/flow/taint.h"

typedef struct {
    const Function *function;
    const PtxInstruction *instruction;
} CodePoint;

// `stack` has the load or the atomic, and then the calls that have led to it, the latest first.
ValueUses uses_of_read(TaintAnalysis *analysis, const CodePoint *stack, size_t depth);
