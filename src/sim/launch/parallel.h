// Spreads a grid's blocks over the host's cores, in waves of rehearsals. It changes no result, so
// it is free to judge for itself when that is worth it.
#pragma once

#include "sim/core/grid.h"

// How one grid has fared. It starts as all zeros.
typedef struct {
    uint64_t next_try;   // the position before which no wave starts
    uint64_t backoff;    // the blocks to run singly after a wave that fails
    uint64_t quota;      // the instructions for each thread in the next wave
    uint32_t threads;    // the most that a wave has had
    Block *commit_block; // for access_log_commit, as is `written`
    GHashTable *written;
} ParallelExecutor;

// Runs some of the blocks from `position` on, if none is under way. Returns how many; often none.
uint64_t executor_run_batch(ParallelExecutor *executor, Grid *grid, uint64_t position);

void executor_clear(ParallelExecutor *executor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParallelExecutor, executor_clear)
