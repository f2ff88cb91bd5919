// What a thread knows to have happened before it, or what a release has left at an address.
#pragma once

#include "checks/order/clock.h"

// An access of one thread's, by its place in logical time.
typedef struct {
    Tick time;
    uint16_t thread; // its rank in the block
    uint16_t site;   // which instruction made it; the race check numbers these
} Epoch;

// All zeros is an empty one. It holds a reference to each clock.
typedef struct {
    VectorClock *acquired; // by the memory model's rules
    // What it would know too, if each thread that read a flag on the way had then had a fence. It
    // is empty in a correct program, and tells a missing acquire from a missing release.
    VectorClock *unacquired;
} Knowledge;

static inline void knowledge_join(Knowledge *knowledge, Knowledge other) {
    clock_join(&knowledge->acquired, other.acquired);
    clock_join(&knowledge->unacquired, other.unacquired);
}

static inline void knowledge_clear(Knowledge *knowledge) {
    clock_clear(&knowledge->acquired);
    clock_clear(&knowledge->unacquired);
}

// A block has one key with a time for each of its warps, and a key for each warp with a time for
// each lane. A time covers the accesses before it.
static inline uint64_t key_of_block(uint64_t block_serial) {
    return block_serial * 2 * WARP_SIZE;
}

static inline uint64_t key_of_warp(uint64_t block_serial, uint32_t warp) {
    return key_of_block(block_serial) + WARP_SIZE + warp;
}

static inline bool clock_covers(const VectorClock *clock, uint64_t block_serial, Epoch access) {
    const uint32_t warp = access.thread / WARP_SIZE;
    return clock && (access.time < clock_time(clock, key_of_block(block_serial), warp) ||
                     access.time < clock_time(clock, key_of_warp(block_serial, warp),
                                              access.thread % WARP_SIZE));
}
