// Tells the branches inside a math function that nvcc has inlined, such as sinf or a 64-bit
// division, from the program's own. Nothing in the PTX marks them: they have the caller's line.
#pragma once

#include "sim/core/program.h"

// Whether, in an optimised build, all ways on from the branch meet again having only computed, and
// only on the branch's own line.
bool inlined_math_has_branch(const Function *function, const PtxInstruction *branch);
