// Proves that a block is going round in circles. It is, if it comes back to a state that it has
// been in while nothing in memory has changed, since the simulator is deterministic.
#pragma once

#include "sim/core/hooks.h"

typedef struct {
    uint64_t changes; // the device's count, when the watch began
    uint64_t stalls;  // since then
    uint64_t fingerprint;
    bool proved;
} LivelockDetector;

// Looks at a block that has stalled.
void livelock_observe(LivelockDetector *livelock, const Block *block);

// Whether the proof still stands.
bool livelock_is_proved(const LivelockDetector *livelock);
