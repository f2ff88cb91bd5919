// Vector clocks: for each thread, the time up to which its accesses are known to have happened.
//
// A grid has millions of threads, so a clock is sparse, and clocks share what they have in common.
// Each is an immutable Patricia tree, counted by reference, whose leaves hold 32 times under one
// key. Joining two clocks costs only as much as they differ. NULL is the empty clock.
#pragma once

#include "sim/base/lanes.h"

typedef uint32_t Tick; // a logical time; 0 is never

typedef struct VectorClock VectorClock;

// Each of these replaces the reference in `*clock` with another.
void clock_clear(VectorClock **clock);
void clock_join(VectorClock **clock, VectorClock *other);
void clock_join_times(VectorClock **clock, uint64_t key, const Tick times[WARP_SIZE]);

// One of a key's times, or 0.
Tick clock_time(const VectorClock *clock, uint64_t key, uint32_t index);
