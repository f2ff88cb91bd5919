// The parallel executor runs a grid's blocks speculatively on the host's cores, a batch at a time.
// That changes no result, so it does so only where it expects to save time.
#pragma once

#include "sim/core/grid.h"

// The state for one grid. It starts as all zeros.
typedef struct {
    uint64_t next_try;   // the position before which no batch starts
    uint64_t backoff;    // the blocks to run singly after a batch that fails
    uint64_t quota;      // the instructions for each thread in the next batch
    uint32_t threads;    // the most that a batch has had
    Block *commit_block; // for access_log_commit, as is `written`
    GHashTable *written;
} ParallelExecutor;

// Runs some of the blocks from `position` on, if none is under way. Returns how many; often none.
uint64_t executor_run_batch(ParallelExecutor *executor, Grid *grid, uint64_t position);

void executor_clear(ParallelExecutor *executor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParallelExecutor, executor_clear)
