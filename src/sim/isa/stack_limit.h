// Whether a call fits in the stack that an H100 gives each thread. The sizes are those of the
// machine code's frames, which the simulator's own frames do not follow.
#pragma once

#include "sim/core/warp.h"

// Gives the fault that the warp's call of `callee` causes, or FAULT_NONE, and the callee's
// Frame.machine_stack.
Fault stack_limit_check(const Warp *warp, const Function *callee, uint32_t *machine_stack);
