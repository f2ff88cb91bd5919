#include "timing/memory/footprint.h"

#include "timing/memory/request.h"
#include "timing/model/card.h"

enum { CACHE_BITS = 9 };

typedef struct {
    const AccessPattern *pattern;
    uint64_t key;
    RequestFootprint footprint;
} CachedFootprint;

static struct {
    CachedFootprint entries[1 << CACHE_BITS];
    RequestFootprint uncached;
    uint32_t generation;
} cache;

// `seen` is a Bloom filter of the lines so far.
static TouchedLine *line_at(RequestFootprint *footprint, uint32_t index, uint64_t *seen) {
    const uint32_t count = footprint->line_count;
    const uint64_t bit = UINT64_C(1) << (index * 0x9E3779B1U >> 26);
    for (uint32_t i = *seen & bit ? count : 0; i-- > 0;)
        if (footprint->lines[i].index == index)
            return &footprint->lines[i];
    *seen |= bit;
    footprint->lines[footprint->line_count++] = (TouchedLine){.index = index};
    return &footprint->lines[count];
}

static void find_lines(RequestFootprint *footprint, const Access *access, uint32_t start) {
    uint64_t seen = 0;
    footprint->line_count = 0;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint32_t offset = start + access->offsets[lane];
        TouchedLine *line = line_at(footprint, offset / LINE_SIZE, &seen);
        line->sectors |= (uint8_t)(1 << offset % LINE_SIZE / SECTOR_SIZE);
        line->lanes++;
        line->bytes += (uint16_t)access->size;
    }
}

static void find_passes(RequestFootprint *footprint, const Access *access, AccessKind kind,
                        uint32_t start, uint32_t size) {
    MemoryRequest request = {.lanes = access->lanes, .size = size, .kind = kind};
    FOR_ACTIVE_LANES(lane, access->lanes)
        request.addresses[lane] = (start + access->offsets[lane]) & ~(uint64_t)(size - 1);
    const RequestCost cost = request_cost(&request);
    footprint->passes = cost.passes;
    footprint->trips = cost.sectors;
    footprint->addresses = cost.addresses;
}

const RequestFootprint *footprint_of(const Access *access, AccessKind kind, uint64_t address,
                                     uint32_t size, bool passes) {
    const uint32_t start = address % LINE_SIZE;
    RequestFootprint *footprint = &cache.uncached;
    if (access->pattern->is_cached) {
        const uint64_t key = (uint64_t)cache.generation << 32 | (uint32_t)passes << 24 |
                             size << 16 | kind << 8 | start;
        const uint64_t hash =
            ((uintptr_t)access->pattern + key * 1021) * UINT64_C(0x9E3779B97F4A7C15);
        CachedFootprint *entry = &cache.entries[hash >> (64 - CACHE_BITS)];
        footprint = &entry->footprint;
        if (entry->pattern == access->pattern && entry->key == key)
            return footprint;
        entry->pattern = access->pattern;
        entry->key = key;
    }
    find_lines(footprint, access, start);
    if (passes)
        find_passes(footprint, access, kind, start, size);
    return footprint;
}

void footprints_forget(void) {
    cache.generation++;
}
