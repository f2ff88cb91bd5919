// A block's barriers: __syncthreads and its relatives.
#pragma once

#include "sim/core/block.h"

// Lets threads past each barrier that all have reached. Returns whether there was one.
bool barrier_release(Block *block);
