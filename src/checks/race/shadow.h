// The race check's shadow memory for a region. For each element it has the last write, and the
// reads and atomics that a later access might not be ordered after.
#pragma once

#include "checks/race/overflow.h"
#include "sim/base/byte_set.h"

typedef enum {
    SHADOW_WRITES, // plain and volatile stores
    SHADOW_ATOMICS,
    // Atomics that may race even with other atomics: those of block scope, and those that store
    // what an earlier atomic has read.
    SHADOW_WEAK_ATOMICS,
    SHADOW_READS, // plain loads, and stores that change nothing
    SHADOW_STRONG_READS,
    SHADOW_KIND_COUNT
} ShadowKind;

// A warp's plain read, whose recording is put off. Most are never needed, as a barrier comes before
// the next write. In global memory only the lanes that the cells have no room for are put off.
typedef struct {
    const AccessPattern *pattern;
    uint32_t start;
    LaneMask lanes;
    Epoch epoch; // of lane 0
} DeferredRead;

// A copy's or a library's access, kept whole, while other streams have work that may race with it.
typedef struct {
    Extent extent;
    AccessKind kind;
    Tick time;
    Caller caller;
} BulkAccess;

typedef struct {
    uint64_t size;
    uint64_t skew; // added to an offset, so that an aligned access never straddles cells or pages
    uint64_t pages_used; // none from here on has been made
    Tick newest[SHADOW_KIND_COUNT];
    Tick newest_change;   // the latest of those for writes and atomics
    Tick deferring_since; // the barrier after which only reads have come; or 0
    DeferredRead *deferred;
    uint32_t deferred_count;
    uint32_t deferred_capacity;
    int64_t overflow_budget; // how many more entries its pages' lists may have room for
    bool has_overflowed;
    bool has_releases;  // see sync.h
    ByteSet *in_flight; // what cp.async has begun to write; may be NULL
    GArray *bulk;       // of BulkAccess; may be NULL
    ShadowPage *pages[][SHADOW_KIND_COUNT];
} ShadowMemory;

// Some lanes of an access.
typedef struct {
    const AccessPattern *pattern;
    uint64_t start; // an offset in the region
    LaneMask lanes;
    Epoch epoch; // of lane 0
} AccessSlice;

// NULL if there is no room for one.
ShadowMemory *shadow_new(const Region *region);
void shadow_free(ShadowMemory *shadow);

// Visits the accesses of one kind to the slice's bytes that are not trivially ordered before it.
// Returns true if the visitor has ended the search.
bool shadow_visit(const ShadowMemory *shadow, ShadowKind kind, const AccessSlice *slice,
                  const OrderBounds *bounds, EpochVisitor *visitor);

// Records a store, once it has been checked, and drops what it makes needless.
void shadow_record_write(ShadowMemory *shadow, const AccessSlice *slice, const Ordering *order,
                         const OrderBounds *bounds);

// Records any other kind of access in the cells. Returns the lanes that must be kept too, and that
// the cells have no room for.
LaneMask shadow_record(ShadowMemory *shadow, ShadowKind kind, const AccessSlice *slice,
                       const Ordering *order, const OrderBounds *bounds);

// Keeps those lanes.
void shadow_overflow(ShadowMemory *shadow, ShadowKind kind, const AccessSlice *slice,
                     const Ordering *order);

static inline const ShadowPage *shadow_page(const ShadowMemory *shadow, ShadowKind kind,
                                            uint64_t position) {
    return shadow->pages[position >> PAGE_BITS][kind];
}
