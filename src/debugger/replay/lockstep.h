// Shows a block as if its warps kept in step. The simulator runs each warp as far as the next
// barrier before it starts another, and must go on doing so, or results would change. But between
// two barriers a correct program allows any order, so each can be run just so many lines instead.
#pragma once

#include "debugger/replay/tracker.h"

// The warp that runs at some instant, and how far it has come by then.
typedef struct {
    uint32_t warp;
    Pace pace;
    uint64_t steps;
    uint64_t digest; // of all that it has read since the barrier
    bool is_known;
} Leader;

// At a block's first round after a barrier: sends a scout on to `instant`. Returns NULL in the
// scout, whose device must then run on.
const Leader *lockstep_find_leader(Instant instant);

// Brings every warp level with the leader, and notes the lanes of each that were about to run.
// Fails if the leader has then read other values than it really did, or a warp has faulted.
bool lockstep_level(BlockTrack *block, const Leader *leader, LaneMask running[WARP_SIZE]);
