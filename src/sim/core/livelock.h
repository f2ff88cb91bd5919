// Livelock detection. The simulator is deterministic, so a block will spin for ever if it comes
// back to an earlier state while nothing in memory has changed.
#pragma once

#include "sim/core/hooks.h"

typedef struct {
    uint64_t changes; // the device's count, when the detector was last reset
    uint64_t stalls;  // since then
    uint64_t fingerprint;
    bool proved;
} LivelockDetector;

// Looks at a block that has stalled.
void livelock_observe(LivelockDetector *livelock, const Block *block);

// Whether a livelock has been proved, and memory has not changed since.
bool livelock_is_proved(const LivelockDetector *livelock);
