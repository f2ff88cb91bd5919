#include "checks/race/extent.h"

// The extent's first byte at or after `offset`; UINT64_MAX if there is none.
static uint64_t next_byte(const Extent *extent, uint64_t offset) {
    if (offset <= extent->offset)
        return extent->offset;
    const uint64_t row = (offset - extent->offset) / extent->pitch;
    if (row < extent->height && (offset - extent->offset) % extent->pitch < extent->width)
        return offset;
    return row + 1 < extent->height ? extent->offset + (row + 1) * extent->pitch : UINT64_MAX;
}

bool extent_contains(const Extent *extent, uint64_t offset) {
    return next_byte(extent, offset) == offset;
}

bool extents_overlap(const Extent *a, const Extent *b, uint64_t *offset) {
    for (*offset = a->offset; *offset != UINT64_MAX;) {
        const uint64_t in_b = next_byte(b, *offset);
        if (in_b == *offset)
            return true;
        *offset = in_b == UINT64_MAX ? in_b : next_byte(a, in_b);
    }
    return false;
}
