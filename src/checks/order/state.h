// What the happens-before order keeps of each grid, block and warp.
#pragma once

#include "checks/order/knowledge.h"
#include "sim/core/block.h"

typedef struct BlockClocks BlockClocks; // see thread_clocks.h
typedef struct SyncHistory SyncHistory; // the race check's, for its messages

// Counted by reference.
typedef struct GridOrder GridOrder;
struct GridOrder {
    size_t references;
    uint64_t serial;
    GridOrder *parent; // NULL for the host's launch
    uint64_t depth;    // how many ancestors it has
    // Siblings with the same stream run one after another.
    uint64_t stream;
    bool is_tail_launch;
    bool orders_children;  // it has made one of its streams wait for an event
    Knowledge from_parent; // what the launching thread knew, or what its stream has done
    // Its blocks run one after another, and have no way to order some threads before others but
    // __syncthreads and __syncwarp.
    bool is_simple;
    Tick start;
    // Nothing from before this time in the same task can race with it.
    Tick horizon;
};

// Each time covers the accesses before it.
typedef struct {
    Tick synced;              // the last __syncwarp of all its lanes
    Tick (*pairs)[WARP_SIZE]; // for each lane, when it last met each other one; may be NULL
} WarpOrder;

// Counted by reference, as it outlives its block for as long as that block's accesses may race.
typedef struct {
    GridOrder *grid;
    uint64_t serial;
    Dim3 index;
    Dim3 size;
    Tick barrier;              // the last one of all its threads, or the block's start
    bool has_partial_barriers; // some of its warps have met without the others
    WarpOrder *warps;          // NULL once the block has ended
    BlockClocks *clocks;       // NULL until it synchronises in another way, and once it has ended
    SyncHistory *history;      // freed with g_free; may be NULL
} BlockOrder;
