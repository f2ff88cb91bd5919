// Spreads a grid's blocks over the host's cores, in waves of rehearsals. It changes no result, so
// it is free to judge for itself when that is worth it.
#pragma once

#include "sim/core/grid.h"

// How one grid has fared. It starts as all zeros.
typedef struct {
    uint64_t next_try; // the position before which no wave starts
    uint64_t pause;    // the blocks to run singly after a wave that fails
    uint64_t share;    // the instructions for each thread in the next wave
    uint32_t threads;  // the most that a wave has had
    Block *understudy; // for script_perform, as is `written`
    GHashTable *written;
} Crew;

// Runs some of the blocks from `position` on, if none is under way. Returns how many; often none.
uint64_t crew_run_wave(Crew *crew, Grid *grid, uint64_t position);

void crew_clear(Crew *crew);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Crew, crew_clear)
