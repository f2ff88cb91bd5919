// The race check's shadow memory for a region: for each element, the epochs of its last write, its
// last atomic and one earlier read.
//
// A warp's lanes share all of an epoch but the thread, so a page lists each epoch once, and a cell
// takes two bytes: the epoch's index in that list, and the lane.
#pragma once

#include "checks/race/order.h"

enum { PAGE_BITS = 10, PAGE_BYTES = 1 << PAGE_BITS, LANE_FIELD_BITS = 5 };

typedef uint16_t ShadowCell; // 0 is never

typedef enum { SHADOW_WRITES, SHADOW_READS, SHADOW_ATOMICS, SHADOW_KIND_COUNT } ShadowKind;

// A page is made when it is first touched, with cells as large as the smallest access to it.
typedef struct {
    Epoch *epochs; // of lane 0; they lie after the cells
    Tick newest;
    uint16_t epoch_count;
    uint16_t epoch_capacity;
    uint16_t cell_count;
    uint16_t cell_bits; // a cell stands for 2^cell_bits bytes
    ShadowCell cells[];
} ShadowPage;

// A warp's read of shared memory, whose recording is put off. Most are never needed, as a barrier
// comes before the next write.
typedef struct {
    const AccessPattern *pattern;
    uint32_t start;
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
    Tick deferring_since; // the barrier after which only reads have come; or 0
    DeferredRead *deferred;
    uint32_t deferred_count;
    uint32_t deferred_capacity;
    GArray *bulk; // of BulkAccess; may be NULL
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

// The lanes whose bytes have an epoch that is not trivially ordered before them.
LaneMask shadow_unordered_lanes(const ShadowMemory *shadow, ShadowKind kind,
                                const AccessSlice *slice, const OrderBounds *bounds);

void shadow_record(ShadowMemory *shadow, ShadowKind kind, const AccessSlice *slice,
                   const OrderBounds *bounds);

// Whatever races with a read that a write has followed races with that write too. So the reads of
// an array that is updated in place can go, where they are costly: on pages of single bytes.
void shadow_drop_reads(ShadowMemory *shadow, const AccessSlice *written);

// Pages and cells go by a byte's position: its offset in the region, plus the skew.
static inline const ShadowPage *shadow_page(const ShadowMemory *shadow, ShadowKind kind,
                                            uint64_t position) {
    return shadow->pages[position >> PAGE_BITS][kind];
}

// The epoch of a byte, which must lie in this page.
static inline Epoch page_epoch(const ShadowPage *page, uint64_t position) {
    const ShadowCell cell = page->cells[position % PAGE_BYTES >> page->cell_bits];
    Epoch epoch = page->epochs[cell >> LANE_FIELD_BITS];
    epoch.thread += cell % WARP_SIZE;
    return epoch;
}
