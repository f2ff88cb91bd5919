// Finds the registers that a function may read before it has written them, as with a variable that
// was never set. Frames are used again, so those must be given a value, or a result would depend on
// which block had the frame before. It errs towards naming too many.
#pragma once

#include "ptx/module.h"

typedef struct MaybeUnset MaybeUnset;

// It starts at the first instruction.
MaybeUnset *maybe_unset_new(const PtxFunction *function);
void maybe_unset_free(MaybeUnset *maybe_unset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MaybeUnset, maybe_unset_free)

// The instruction reads a register. Returns true, once for each, if it may still be unwritten.
bool maybe_unset_read(MaybeUnset *maybe_unset, uint32_t index);
void maybe_unset_write(MaybeUnset *maybe_unset, uint32_t index);

// Goes on to the next instruction.
void maybe_unset_advance(MaybeUnset *maybe_unset);
