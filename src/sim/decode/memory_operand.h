// The modifiers and the address that loads, stores, atomics and fences have in common.
#pragma once

#include "sim/decode/decoder.h"

// Takes the state space, the ordering, the scope and any cache hints.
MemoryOperand memory_operand_take(Decoder *decoder, AccessKind kind, MemoryOrder unstated);

// What is inside "[...]", or NULL after a refusal.
const PtxOperand *memory_operand_base(Decoder *decoder, const PtxOperand *operand);

void memory_operand_set_address(Decoder *decoder, MemoryOperand *memory, const PtxOperand *base);
