// How threads wait for each other: at a block's barriers, and in a warp's collectives (shuffles,
// votes and __syncwarp). The instructions that wait are decoded in sim/isa/.
#pragma once

#include "sim/core/block.h"

// A barrier instruction's sources.
enum { BARRIER_NUMBER, BARRIER_THREADS, BARRIER_VOTE };

// A barrier instruction's `number`.
typedef enum {
    BARRIER_POPC,
    BARRIER_AND,
    BARRIER_OR,
    BARRIER_SYNC,
    BARRIER_ARRIVE
} BarrierOperation;

LaneMask execute_barrier(Warp *warp, const Instruction *instruction, LaneMask lanes);

// Lets threads past each barrier that all have reached. Returns whether there was one.
bool barrier_release(Block *block);

// A collective instruction's first sources: the value that a lane contributes, and its mask.
enum { COLLECTIVE_VALUE, COLLECTIVE_MASK };

// One lane's part in a collective. `present` are the members of its mask that take part.
typedef struct {
    const Warp *warp;
    const Instruction *instruction;
    uint32_t lane;
    LaneMask present;
} Participant;

typedef struct {
    uint32_t value;
    bool flag;      // the second result, in "d|p"
    uint8_t source; // the lane that a shuffle reads
    bool is_absent; // that lane takes no part
} CollectiveResult;

// A collective instruction's `detail`.
typedef struct {
    CollectiveResult (*result_for)(
        Participant participant); // NULL for __syncwarp, which orders memory and has no result
    Slot flag;
    // The shadow of the value. If this is NULL, the value is always set.
    Unset (*unset_for)(Participant participant, CollectiveResult result);
} Collective;

// The lanes of one mask may come by different paths, and even to different instructions.
LaneMask execute_collective(Warp *warp, const Instruction *instruction, LaneMask lanes);

// Lets those lanes go on for which every lane in the mask has now come.
void collective_release(Warp *warp);

// The lanes that a path at a collective is still waiting for.
LaneMask collective_missing_lanes(const Warp *warp, const Path *path);
