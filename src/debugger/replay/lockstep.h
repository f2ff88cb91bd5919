// Shows a block as if its warps kept in step. The simulator runs each warp as far as the next
// barrier before it starts another, and must go on doing so, or results would change. But between
// two barriers a correct program allows any order, so each can be run just so many lines instead.
#pragma once

#include "debugger/replay/tracker.h"

// The warp that runs at some time, and how far it has come by then.
typedef struct {
    uint32_t warp;
    WarpProgress progress;
    uint64_t steps;
    uint64_t digest; // of all that it has read since the barrier
    bool is_known;
} Leader;

// At a block's first round after a barrier: forks a look-ahead process that runs on to `time`.
// Returns NULL in that process, whose device must then run on.
const Leader *lockstep_find_leader(ReplayTime time);

// Runs every warp as many lines as the leader, and notes the lanes of each that were about to run.
// Fails if the leader has then read other values than it really did, or a warp has faulted.
bool lockstep_align(BlockTrack *block, const Leader *leader, LaneMask running[WARP_SIZE]);
