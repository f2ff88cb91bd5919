// The loops of a PTX function, and which of its branches leave them. A *position* is the index of
// an instruction. nvcc keeps a loop's code together, so a loop is taken to be what lies between a
// backward branch and its target.
#pragma once

#include "ptx/module.h"

typedef struct {
    uint32_t first;
    uint32_t last; // the last branch back to `first`; 0 for no loop at all
} PtxLoop;

// Where control may go after a position. Returns how many places there are.
uint32_t successors_of(const PtxFunction *function, uint32_t position, uint32_t successors[2]);

PtxLoop innermost_loop(const PtxFunction *function, uint32_t position);

// The conditional branches of its innermost loop that decide whether a position is reached again.
// The caller frees the array, which is of uint32_t.
GArray *loop_exits(const PtxFunction *function, uint32_t position);
