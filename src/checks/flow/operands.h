// What a PTX function's text shows of an operand's value, by following each register to the one
// instruction that writes it. A register with several such instructions is not followed.
#pragma once

#include "ptx/flow.h"

static inline bool opcode_is(const PtxInstruction *instruction, const char *prefix) {
    return g_str_has_prefix(instruction->opcode, prefix);
}

// True of constants, the kernel's parameters, and what is computed from those alone.
bool is_same_in_every_thread(const PtxFlow *flow, const PtxOperand *operand);

// The same, or a loop's counter that starts from and moves by such values.
bool is_same_in_each_pass(const PtxFlow *flow, const PtxOperand *operand);

// A debug build keeps the branches that a template's argument rules out. This returns whether an
// instruction's guard is a constant, and if so sets `holds`.
bool guard_is_constant(const PtxFlow *flow, const PtxInstruction *instruction, bool *holds);

// Whether two operands, such as two addresses, are computed in the same way.
bool are_computed_alike(const PtxFlow *flow, const PtxOperand *a, const PtxOperand *b);

// The same for two addresses or pointers, however their constant offsets are added.
bool are_same_address(const PtxFlow *flow, const PtxOperand *a, const PtxOperand *b);

// The shared variable that an address leads into, if no index is added to it; or NULL.
const PtxVariable *shared_scalar_of(const PtxFlow *flow, const PtxOperand *address);

// Where an address or a pointer lies among the function's local variables, leaving out any index
// that is not a constant; or -1 if it is not known to lie there.
int64_t stack_offset_of(const PtxFlow *flow, const PtxOperand *operand);
