// The race check's handling of what may synchronise: fences, atomics and volatile accesses.
#pragma once

#include "checks/race/state.h"

// How to record a volatile or an atomic access.
ShadowKind strong_shadow_kind(RaceCheck *check, const Access *access, uint32_t site);

// Lets such an access pick up and release, once it has been checked. For an atomicCAS or an
// mbarrier that is only once it is done, and has an outcome.
void strong_synchronise(RaceCheck *check, const Access *access, uint32_t site,
                        AtomicOutcome outcome);

static inline bool has_outcome(const Access *access) {
    const MemoryOperand *memory = &access->warp->instruction->memory;
    return memory->operation == ATOMIC_COMPARE_AND_SWAP || memory->operation == ATOMIC_BARRIER;
}

// The same for a plain store, in a run that has had a fence.
void plain_store_synchronise(RaceCheck *check, ShadowMemory *shadow, const Access *access,
                             uint32_t site);
