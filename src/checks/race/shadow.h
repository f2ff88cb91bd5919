// What the race check remembers of a region: for each element its last write, its last atomic and
// one earlier read.
//
// A warp's lanes share all of a stamp but the thread, so a page lists each stamp once, and a cell
// takes two bytes: the stamp's place in that list, and the lane.
#pragma once

#include "checks/race/order.h"

enum { PAGE_BITS = 10, PAGE_BYTES = 1 << PAGE_BITS, LANE_FIELD_BITS = 5 };

typedef uint16_t Cell; // 0 is never

typedef enum { PLANE_WRITES, PLANE_READS, PLANE_ATOMICS, PLANE_COUNT } Plane;

// A page is made when it is first touched, with cells as large as the smallest access to it.
typedef struct {
    Stamp *stamps; // of lane 0; they lie after the cells
    Tick newest;
    uint16_t stamp_count;
    uint16_t stamp_capacity;
    uint16_t cell_count;
    uint16_t cell_bits; // a cell stands for 2^cell_bits bytes
    Cell cells[];
} Page;

// A warp's read of shared memory, put aside. Most are never needed, as a barrier comes before the
// next write.
typedef struct {
    const Spread *spread;
    uint32_t start;
    Stamp stamp; // of lane 0
} DeferredRead;

// A copy's or a library's access, kept whole, while other streams have work that may meet it.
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
    Tick newest[PLANE_COUNT];
    Tick deferring_since; // the barrier after which only reads have come; or 0
    DeferredRead *deferred;
    uint32_t deferred_count;
    uint32_t deferred_capacity;
    GArray *bulk; // of BulkAccess; may be NULL
    Page *pages[][PLANE_COUNT];
} History;

// Some lanes of an access.
typedef struct {
    const Spread *spread;
    uint64_t start; // an offset in the region
    LaneMask lanes;
    Stamp stamp; // of lane 0
} Footprint;

// NULL if there is no room for one.
History *history_new(const Region *region);
void history_free(History *history);

// The lanes that meet a stamp which is not plainly ordered before them.
LaneMask history_suspects(const History *history, Plane plane, const Footprint *footprint,
                          const Landmarks *marks);

void history_note(History *history, Plane plane, const Footprint *footprint,
                  const Landmarks *marks);

// Whatever races with a read that a write has followed races with that write too. So the reads of
// an array that is updated in place can go, where they are costly: on pages of single bytes.
void history_drop_reads(History *history, const Footprint *written);

// Pages and cells go by a byte's position: its offset in the region, plus the skew.
static inline const Page *history_page(const History *history, Plane plane, uint64_t position) {
    return history->pages[position >> PAGE_BITS][plane];
}

// The stamp on a byte, which must lie in this page.
static inline Stamp page_stamp(const Page *page, uint64_t position) {
    const Cell cell = page->cells[position % PAGE_BYTES >> page->cell_bits];
    Stamp stamp = page->stamps[cell >> LANE_FIELD_BITS];
    stamp.thread += cell % WARP_SIZE;
    return stamp;
}
