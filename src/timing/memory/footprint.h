// The lines of global memory that one request touches, and the passes that it takes through the
// banks of L1 or shared memory. An instruction nearly always repeats its pattern, so they are
// cached.
#pragma once

#include "sim/core/hooks.h"

typedef struct {
    uint32_t index;  // from the line of the request's lowest byte
    uint8_t sectors; // a bit for each
    uint8_t lanes;
    uint16_t bytes;
} TouchedLine;

typedef struct {
    uint32_t passes;
    uint32_t trips;     // of sectors to L2, where atomics on one address each take their own
    uint32_t addresses; // different ones
    uint32_t line_count;
    TouchedLine lines[WARP_SIZE];
} RequestFootprint;

// `address` is that of the access's lowest byte, and `size` may be more than the access's own, for
// one that others are merged into. Unless `passes` are wanted, only the lines may be filled
// in. The footprint lasts until the next call.
const RequestFootprint *footprint_of(const Access *access, AccessKind kind, uint64_t address,
                                     uint32_t size, bool passes);

// For when the simulator may have freed its patterns.
void footprints_forget(void);

static inline uint32_t sector_count(uint32_t sectors) {
    return (uint32_t)(UINT64_C(0x4332322132212110) >> 4 * sectors & 0xF);
}
