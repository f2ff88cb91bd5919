// Finds the registers that a function may read before it has written them, as with a variable that
// was never set. Frames are used again, so those must be given a value, or a result would depend on
// which block had the frame before. It errs towards naming too many.
#pragma once

#include "ptx/module.h"

typedef struct Assignments Assignments;

// It starts at the first instruction.
Assignments *assignments_new(const PtxFunction *function);
void assignments_free(Assignments *assignments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignments, assignments_free)

// The instruction reads a register. Returns true, once for each, if it may still be unwritten.
bool assignments_read(Assignments *assignments, uint32_t index);
void assignments_write(Assignments *assignments, uint32_t index);

// Goes on to the next instruction.
void assignments_advance(Assignments *assignments);
