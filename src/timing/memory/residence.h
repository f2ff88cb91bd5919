// Where a region's bytes are: which of its lines L2 holds, and for managed memory, which side has
// each page.
#pragma once

#include "timing/memory/l2.h"

// The driver moves at least this much at a time.
enum { MANAGED_PAGE = 64 << 10 };

// A page that nothing has touched counts as the host's, since making one takes about as long as
// moving one.
typedef enum { PAGE_ON_HOST, PAGE_ON_DEVICE } PageHome;

typedef struct {
    const Region *region;
    L2Line *lines;  // NULL in the host's memory
    uint8_t *pages; // of PageHome; NULL unless it is managed
    uint64_t pages_on_device;
} Residence;

Residence *residence_new(const Region *region);
void residence_free(Residence *residence);

static inline L2Line *residence_line(const Residence *residence, uint64_t line_number) {
    return &residence->lines[line_number - residence->region->address / LINE_SIZE];
}

// Gives managed pages a new home, and returns the bytes of those that were elsewhere.
double residence_move(Residence *residence, uint64_t offset, uint64_t size, PageHome home);
