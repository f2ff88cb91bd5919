// The reads, or the atomics, of a page that its cells have no room for. A cell has one epoch, but
// any number of threads may read an element with nothing to order them, and a write must follow
// them all.
#pragma once

#include "checks/order/order.h"
#include "checks/race/page.h"

// Some lanes of one warp's access.
typedef struct {
    Epoch epoch; // of lane 0
    LaneMask lanes;
    int16_t origin; // where in the page lane 0 would start
    uint8_t size_bits;
    bool is_broadcast : 1; // all the lanes start there; otherwise each follows the one before
    // It matters only until its block's next barrier, after which the cell's epoch stands for it.
    bool is_temporary : 1;
} OverflowEntry;

// Is told of the earlier accesses that a search finds. One with state of its own has this as its
// first member.
typedef struct EpochVisitor EpochVisitor;
struct EpochVisitor {
    // For an access to the bytes of one lane. It returns true to end the search.
    bool (*visit)(EpochVisitor *self, uint32_t lane, Epoch earlier);
    // Whether any access of a site's could be of interest, which spares a search of many. May be
    // NULL.
    bool (*wants)(EpochVisitor *self, uint32_t site);
};

// Each takes from `budget`, or gives back to it, the entries that a list has room for. An entry is
// dropped if the list is at its limit, or the budget is spent.
void overflow_add(Overflow **list, OverflowEntry entry, const Ordering *order, int64_t *budget);
void overflow_free(Overflow **list, int64_t *budget);

// Whatever races with an access that a write has followed races with that write too. So this drops
// what the run has overwritten.
void overflow_overwrite(Overflow **list, PageRun run, const Ordering *order, int64_t *budget);

// Visits the accesses to the run's bytes that are not trivially ordered before the lanes of `warp`.
// Returns true if the visitor has ended the search.
bool overflow_visit(const Overflow *list, PageRun run, OrderBounds bounds, uint32_t warp,
                    EpochVisitor *visitor);
