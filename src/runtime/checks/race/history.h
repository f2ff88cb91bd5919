// What the race check remembers of a region: for each word its last write and one earlier read.
#pragma once

#include "checks/race/order.h"

typedef struct {
    Stamp write;
    Stamp read;
} Cell;

enum { PAGE_SIZE_BITS = 12, WORD_SIZE_BITS = 2 };

// A page is made when it is first touched, and has a cell for each word until something smaller is
// accessed in it.
typedef struct {
    uint32_t cell_size_bits;
    Cell cells[];
} Page;

// A warp's read of shared memory, put aside. Most are never needed, as a barrier comes before the
// next write.
typedef struct {
    uint32_t offsets[WARP_SIZE];
    uint32_t start;
    uint32_t size;
    LaneMask lanes;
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
    Tick last_write;
    DeferredRead *deferred;
    uint32_t deferred_count;
    uint32_t deferred_capacity;
    GArray *bulk; // of BulkAccess; may be NULL
    Page *pages[];
} History;

// NULL if there is no room for one.
History *history_new(uint64_t size);
void history_free(History *history);

Page *history_prepare_page(History *history, uint64_t offset, uint32_t size);

// The cell that covers a byte of the region, which must lie in this page.
static inline Cell *page_cell(Page *page, uint64_t offset) {
    return &page->cells[(offset & ((1U << PAGE_SIZE_BITS) - 1)) >> page->cell_size_bits];
}

// The cells of an aligned access, and how many there are.
static inline Cell *history_cells(History *history, uint64_t offset, uint32_t size,
                                  uint32_t *count) {
    Page *page = history->pages[offset >> PAGE_SIZE_BITS];
    if (!page || size >> page->cell_size_bits == 0)
        page = history_prepare_page(history, offset, size);
    *count = size >> page->cell_size_bits;
    return page_cell(page, offset);
}

// The cell of an aligned word, or NULL unless its page has one for each word.
static inline Cell *history_word(const History *history, uint64_t offset) {
    Page *page = history->pages[offset >> PAGE_SIZE_BITS];
    if (!page || page->cell_size_bits != WORD_SIZE_BITS)
        return NULL;
    return page_cell(page, offset);
}

bool extent_contains(const Extent *extent, uint64_t offset);

// Finds a byte that is in both.
bool extents_meet(const Extent *a, const Extent *b, uint64_t *offset);
