// The order in which things run where CUDA promises none. Seed 0 gives the natural order; any other
// shuffles it, in a way that depends on nothing but the seed and the program. With `reversed`,
// blocks and warps run in the opposite of that order, and give way to each other after each poll.
#pragma once

#include "sim/core/block.h"

// The rank of the block that starts at this position in its grid's order.
uint64_t schedule_block(const Grid *grid, uint64_t position);

// The order of the block's warps, for its next round of time slices.
void schedule_warps(Block *block, uint8_t order[WARP_SIZE]);

// One of `count` streams that all have work to finish.
uint32_t schedule_stream(uint32_t count);
