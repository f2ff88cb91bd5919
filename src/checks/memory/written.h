// Tracks which bytes of each region have been written, for the checks and the debugger to look up.
// It reports nothing itself.
#pragma once

#include "sim/base/byte_set.h"
#include "sim/core/hooks.h"

// Starts tracking in this thread's worker. A listener that has registered before this call sees
// the state before each access or transfer, and one that registers later sees the state after it.
void written_bytes_track(void);

// NULL if the whole region counts as written: it has been, or it began with a value, or
// nothing is tracked. The set lasts until the region ends.
const ByteSet *written_bytes(const Region *region);

// For writes that no event announces, such as the host's. It allocates nothing.
void written_bytes_add(const Region *region, uint64_t start, uint64_t end);

// Whether the transfer only copies to memory that the host cannot read. Bytes that were unwritten
// then stay so in the copy.
static inline bool transfer_stays_on_device(const Transfer *transfer) {
    const Region *target = transfer->written.region;
    return transfer->kind == TRANSFER_COPY && target && !region_is_host_visible(target);
}
