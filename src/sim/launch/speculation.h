// Runs a block ahead of its turn, without changing anything outside it.
//
// Global memory stands still meanwhile. The block reads it, and writes down its accesses as a
// script. When its turn comes the script is performed, for the main listeners to hear, unless the
// block has read something that has been written since. Either way all ends as if it had run in its
// turn.
#pragma once

#include "sim/core/worker_context.h"
#include "sim/launch/access_log.h"

// In instructions, about a second. No progress is shown meanwhile, and all of it may be wasted.
enum { MAX_SPECULATED_INSTRUCTIONS = 1 << 27 };

// Makes this thread's processor one that rehearses, with its own listeners for shared memory.
void speculation_init_worker(void);

// A script keeps no instructions, so there are no rehearsals while a listener wants to hear of
// those. One may begin to at any time, from a signal's handler.
static inline bool speculation_is_allowed(void) {
    return !__atomic_load_n(&main_worker.ran_listeners[0], __ATOMIC_RELAXED);
}

// The script lasts until the processor's scripts are dropped.
AccessLog speculate_block(Grid *grid, uint64_t rank);

// Whether this thread's scripts take so much memory that they should be performed first.
bool speculation_arena_is_full(void);

// These two may be called from another thread, while the processor is idle.
void speculation_drop_logs(WorkerContext *idle);
void speculation_end_grid(WorkerContext *idle);
