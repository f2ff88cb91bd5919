// Definite assignment: finds the registers that a function may read before it has written them, as
// with a variable that was never set. They are those that are live where the function starts.
#pragma once

#include "ptx/module.h"

typedef struct MaybeUnset MaybeUnset;

// The analysis starts at the first instruction, and follows the decoder through the function.
MaybeUnset *maybe_unset_new(const PtxFunction *function);
void maybe_unset_free(MaybeUnset *maybe_unset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MaybeUnset, maybe_unset_free)

// The instruction reads or writes a register.
void maybe_unset_read(MaybeUnset *maybe_unset, uint32_t index);
void maybe_unset_write(MaybeUnset *maybe_unset, uint32_t index);

// Goes on to the next instruction.
void maybe_unset_advance(MaybeUnset *maybe_unset);

// After the last instruction: the position of a read that may find the register unwritten, or
// NO_POSITION.
#define NO_POSITION UINT32_MAX
uint32_t maybe_unset_early_read(MaybeUnset *maybe_unset, uint32_t index);
