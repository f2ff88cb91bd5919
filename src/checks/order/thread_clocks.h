// The vector clocks of a block's threads, and how fences and barriers move them. A block has none
// until it needs them: __syncthreads and __syncwarp alone are followed by the times in state.h.
#pragma once

#include "checks/order/state.h"

enum { SCOPE_COUNT = SCOPE_DEVICE + 1 };

// The clocks that some lanes of a warp have in common.
typedef struct {
    LaneMask lanes;
    Knowledge known;
    // What their strong reads have picked up, by the scope of the fence that would acquire it.
    VectorClock *acquirable[SCOPE_COUNT];
    // What a strong write would release to each scope: all that they knew at their last fence of
    // that scope, and each lane's own accesses up to `fenced`.
    Knowledge releasable[SCOPE_COUNT];
    Tick fenced[SCOPE_COUNT];
} LaneClocks;

void block_clocks_free(BlockClocks *clocks);

// A lane's clocks; NULL if they are empty.
const LaneClocks *lane_clocks(const BlockOrder *block, uint32_t warp, uint32_t lane);

// Clocks that may be changed. They are those of the first of `lanes`, and of as many of the others
// as share them, but of no other lane. The pointer is good until the warp's lanes next meet.
LaneClocks *lane_clocks_own(BlockOrder *block, const Warp *warp, LaneMask lanes);

// Adds what these lanes know at `now` to `knowledge`, with their own accesses.
void lanes_tell(const BlockOrder *block, const Warp *warp, LaneMask lanes, Tick now,
                Knowledge *knowledge);

// Adds what a strong write by one lane would release to `scope`, thanks to an earlier fence.
void lane_tell_fenced(const BlockOrder *block, const Warp *warp, uint32_t lane, MemoryScope scope,
                      Knowledge *knowledge);

void lanes_fence(BlockOrder *block, const Warp *warp, LaneMask lanes, MemoryOperand fence,
                 Tick now);

// Threads that meet end with the same clocks. The times in state.h cover their own accesses.
void lanes_meet(BlockOrder *block, const Warp *warp, LaneMask lanes);
void block_meets(BlockOrder *block, const Block *threads);

// A barrier for some of a block's warps. Lanes arrive, and those that wait then pass.
void lanes_arrive(BlockOrder *block, const Warp *warp, LaneMask lanes, uint32_t barrier, Tick now);
void barrier_passed(BlockOrder *block, const Block *threads, uint32_t barrier);

// What the block's releases have left at each address for the block itself, for sync.c. It is made
// when first wanted.
GHashTable **block_releases(BlockOrder *block, const Warp *warp);
GHashTable *block_releases_if_any(const BlockOrder *block);
