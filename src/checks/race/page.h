// One page of the race check's shadow memory: an epoch for each element of a kilobyte.
//
// A warp's lanes share all of an epoch but the thread, so a page lists each epoch once, and a cell
// takes two bytes: the epoch's index in that list, and the lane.
#pragma once

#include "checks/order/knowledge.h"

enum { PAGE_BITS = 10, PAGE_BYTES = 1 << PAGE_BITS, LANE_FIELD_BITS = 5 };

typedef uint16_t ShadowCell; // 0 is never
typedef struct Overflow Overflow;

// A page is made when it is first touched, with cells as large as the smallest access to it.
typedef struct {
    Epoch *epochs;      // of lane 0; they lie after the cells
    Overflow *overflow; // further accesses that its cells have no room for; may be NULL
    Tick newest;
    Tick oldest;   // no cell's time is before this; an empty cell's is 0
    Tick surveyed; // `newest`, when `oldest` was last worked out
    uint16_t epoch_count;
    uint16_t epoch_capacity;
    uint16_t cell_count;
    uint16_t cell_bits; // a cell stands for 2^cell_bits bytes
    ShadowCell cells[];
} ShadowPage;

// Neighbouring lanes' bytes, all on one page. Pages and cells go by a byte's position: its offset
// in the region, plus the shadow memory's skew.
typedef struct {
    uint64_t start;     // a position
    uint32_t size_bits; // each lane has 2^size_bits
    uint32_t lane;      // the first
    uint32_t count;
} PageRun;

// The caller frees a page with g_free, once it has freed its overflow.
ShadowPage *page_new(uint32_t cell_count, uint32_t cell_bits, uint32_t epoch_capacity);

// Returns the page, or one that replaces it, with cells no larger than 2^cell_bits bytes and with
// room for an epoch.
ShadowPage *page_make_room(ShadowPage *page, uint32_t cell_bits);

// Brings `oldest` up to date.
void page_survey(ShadowPage *page);

static inline LaneMask page_run_lanes(PageRun run) {
    return (LaneMask)(((UINT64_C(1) << run.count) - 1) << run.lane);
}

static inline ShadowCell *page_cells(const ShadowPage *page, uint64_t position) {
    return (ShadowCell *)page->cells + (position % PAGE_BYTES >> page->cell_bits);
}

static inline Epoch cell_epoch(const ShadowPage *page, ShadowCell cell) {
    Epoch epoch = page->epochs[cell >> LANE_FIELD_BITS];
    epoch.thread += cell % WARP_SIZE;
    return epoch;
}

// The epoch of a byte, which must lie in this page.
static inline Epoch page_epoch(const ShadowPage *page, uint64_t position) {
    return cell_epoch(page, *page_cells(page, position));
}
