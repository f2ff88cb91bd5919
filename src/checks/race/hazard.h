// What can go wrong when two accesses conflict and nothing orders them, and so how severe their
// race is. Whether they race is for checks/order/ to say; this only judges those that do.
#pragma once

#include "checks/order/order.h"
#include "checks/race/sites.h"
#include "wire/finding.h"

typedef enum {
    HAZARD_NONE, // a polled flag, stores of one value, the read before a CAS loop, two atomics

    // These break a rule, but an H100 gives the right result, or the program tolerates a stale one.
    HAZARD_NO_ACQUIRE,
    HAZARD_VOLATILE_IN_WARP,
    HAZARD_STALE_GUARD,
    HAZARD_PLAIN_FLAG,

    // Hardware may give a wrong result.
    HAZARD_UNORDERED,
    HAZARD_PLAIN_SPIN,
    HAZARD_NARROW_ATOMIC,
    HAZARD_LOST_UPDATE,
} Hazard;

// One of the two accesses. Its site's uses are known.
typedef struct {
    const AccessSite *site;
    bool writes; // false for an atomic that only reads, such as atomicAdd(p, 0)
} ConflictSide;

typedef struct {
    ConflictSide earlier;
    ConflictSide later;
    Relation relation;
    bool in_shared_memory;
    bool stores_same_value;
    bool lacks_only_acquire;
    // The two threads have used a flag or a lock since the earlier access, so what they share is
    // data.
    bool is_handed_over;
} Conflict;

Hazard hazard_of(const Sites *sites, const Conflict *conflict);

static inline Severity hazard_severity(Hazard hazard) {
    return hazard >= HAZARD_UNORDERED ? SEVERITY_ERROR : SEVERITY_WARNING;
}

// Whether an atomic read, with these uses, is the first half of an update that is not atomic.
static inline bool begins_unsafe_update(uint32_t uses) {
    return (uses & (USE_EXCHANGED | USE_SWAPPED)) && !(uses & (USE_RETRIED | USE_WAITS));
}
