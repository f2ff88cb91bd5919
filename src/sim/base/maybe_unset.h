// Definite assignment: finds the registers that a function may read before it has written them, as
// with a variable that was never set. Frames are reused, so such registers must be given a value,
// or a result would depend on which block had the frame before. The analysis may name too many
// registers, but never too few.
#pragma once

#include "ptx/module.h"

typedef struct MaybeUnset MaybeUnset;

// The analysis starts at the first instruction, and follows the decoder through the function.
MaybeUnset *maybe_unset_new(const PtxFunction *function);
void maybe_unset_free(MaybeUnset *maybe_unset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MaybeUnset, maybe_unset_free)

// The instruction reads a register. Returns true if it may still be unwritten, but only once for
// each register.
bool maybe_unset_read(MaybeUnset *maybe_unset, uint32_t index);
void maybe_unset_write(MaybeUnset *maybe_unset, uint32_t index);

// Goes on to the next instruction.
void maybe_unset_advance(MaybeUnset *maybe_unset);
