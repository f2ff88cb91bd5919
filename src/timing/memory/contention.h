// Atomics that must take turns in L2. Those of one wave of blocks are under way together, so a wave
// lasts at least as long as the queue at its busiest address.
#pragma once

#include "timing/memory/footprint.h"
#include "timing/model/card.h"

enum { HOT_SPOT_BITS = 12 };

typedef struct {
    uint64_t key;
    uint64_t wave;
    double nanoseconds;
} HotSpot;

// All zeros is a start.
typedef struct {
    HotSpot units[1 << HOT_SPOT_BITS];
    HotSpot addresses[1 << HOT_SPOT_BITS];
    uint64_t wave;
    double busiest;
    bool is_retried; // the busiest address, by a whole warp's worth of failed swaps or more
} Contention;

// `address` is that of the access's lowest byte. If the lanes are `combined`, only one goes to L2.
void contention_add(Contention *contention, const Card *card, const Access *access,
                    uint64_t address, const RequestFootprint *footprint, bool combined);

// A warp's atomicCAS has failed, and it will try again.
void contention_add_retry(Contention *contention, const Card *card, uint64_t address);

// Returns the wave's nanoseconds, and starts the next.
double contention_end_wave(Contention *contention);
