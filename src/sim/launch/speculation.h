// Speculation: runs a block ahead of its turn, without changing anything outside it.
//
// Nothing writes to global memory meanwhile. The block reads that memory, and records its accesses
// in a log without applying its stores. When its turn comes, the main worker commits the log and
// notifies its own listeners. If the block has read something that has been written since, it runs
// again instead. Either way, the result is the same as on one thread.
#pragma once

#include "sim/core/worker_context.h"
#include "sim/launch/access_log.h"

// For one block, about a second's work. No progress is shown meanwhile, and all of it may be
// wasted.
enum { MAX_SPECULATED_INSTRUCTIONS = 1 << 27 };

// Makes this thread's worker a speculative one, with its own listeners for shared memory.
void speculation_init_worker(void);

// A log does not list the instructions that ran, so there is no speculation while a listener has a
// `ran` callback. A signal handler may add such a listener at any time.
static inline bool speculation_is_allowed(void) {
    return !__atomic_load_n(&main_worker.ran_listeners[0], __ATOMIC_RELAXED);
}

// The log lasts until speculation_drop_logs.
AccessLog speculate_block(Grid *grid, uint64_t rank);

// Whether this thread's logs take so much memory that they should be committed before it runs more.
bool speculation_arena_is_full(void);

// These two may be called from another thread, while the worker is idle.
void speculation_drop_logs(WorkerContext *idle);
void speculation_end_grid(WorkerContext *idle);
