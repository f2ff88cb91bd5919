// A thread block: its warps, its shared memory and its barriers.
#pragma once

#include "sim/base/h100.h"
#include "sim/core/grid.h"
#include "sim/core/livelock.h"
#include "sim/core/warp.h"

typedef struct {
    uint32_t waiting;       // threads
    uint32_t votes;         // waiting threads whose predicate is true, for bar.red
    uint32_t arrived_warps; // those that came by bar.arrive and went on
    uint32_t expected;      // threads; 0 for all that are alive
} Barrier;

struct Block {
    Grid *grid;
    uint64_t rank;
    Dim3 index;
    uint64_t instructions; // one for each that a warp has run
    uint32_t rounds;       // in each of which every warp has had a time slice
    uint32_t live_threads;
    uint32_t warp_count;
    Warp *warps;
    Barrier barriers[H100_BARRIERS];
    const Instruction *last_exit; // the branch in the kernel that led the latest threads to exit
    LivelockDetector livelock;
    Shadows shadows;

    uint32_t array_count;
    Region *arrays;       // the shared arrays, in the kernel's order
    Region reserved;      // the bytes before them, which cooperative groups use
    uint8_t *shared;      // H100_SHARED_RESERVED bytes before it can be touched too
    uint32_t shared_size; // as the hardware rounds it up
};

typedef enum {
    BLOCK_FINISHED, // or the device has stopped
    BLOCK_STALLED,  // it seems to be waiting for something outside itself
} BlockState;

// One Block is reused for many of a grid's blocks in turn, from block_start to block_end.
Block *block_new(Grid *grid);
void block_free(Block *block);
void block_set_rank(Block *block, uint64_t rank); // the part of block_start that sets its index
void block_start(Block *block, uint64_t rank);
BlockState block_run(Block *block);
void block_end(Block *block);

// Stops the device, with an error that names one of the threads that can never go on.
void block_report_hang(Block *block);

static inline uint32_t reserved_shared_address(void) {
    return shared_address(RESERVED_SHARED_ARRAY, 0) - H100_SHARED_RESERVED;
}

static inline bool block_is(const Block *block, uint64_t grid, Dim3 index) {
    return block->grid->serial == grid && block->index.x == index.x && block->index.y == index.y &&
           block->index.z == index.z;
}

static inline Dim3 warp_thread(const Warp *warp, uint32_t lane) {
    return (Dim3){warp->thread_index[0][lane], warp->thread_index[1][lane],
                  warp->thread_index[2][lane]};
}
