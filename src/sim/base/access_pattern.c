#include "sim/base/access_pattern.h"

#include <glib.h>
#include <string.h>

// The lanes that start an octet.
static const LaneMask OCTET_STARTS = 0x01010101;

void pattern_cache_trim(PatternCache *cache) {
    if (cache->count < KNOWN_PATTERNS / 8)
        return;
    for (size_t i = 0; i < KNOWN_PATTERNS; i++)
        g_aligned_free(cache->known[i].pattern);
    memset(cache, 0, sizeof *cache);
}

// Returns false if some lane is too far from the first.
static bool find_distances(const LaneAddresses *addresses, int32_t distances[WARP_SIZE]) {
    const LaneMask lanes = addresses->lanes;
    const uint32_t first = lanes_first(lanes);
    uint32_t far = 0;
    if (addresses->wide) {
        const uint64_t *values = addresses->values;
        FOR_LANES(lane) {
            const uint64_t distance = values[lane] - values[first];
            distances[lane] = (int32_t)((uint32_t)distance & lanes_select(lanes, lane));
            far |= (uint32_t)((distance + (UINT64_C(1) << 31)) >> 32) & lanes_select(lanes, lane);
        }
    } else {
        const uint32_t *values = addresses->values;
        FOR_LANES(lane)
            distances[lane] = (int32_t)((values[lane] - values[first]) & lanes_select(lanes, lane));
    }
    return far == 0;
}

// Fills in the other fields from the offsets, the lanes and the size.
static void classify(AccessPattern *pattern) {
    const LaneMask lanes = pattern->lanes;
    uint32_t before[WARP_SIZE] = {0};
    memcpy(before + 1, pattern->offsets, sizeof before - sizeof *before);
    uint32_t highest = 0;
    LaneMask following = 0;
    LaneMask equal = 0;
    LaneMask rising = 0;
    FOR_LANES(lane) {
        const uint32_t offset = pattern->offsets[lane];
        highest = MAX(highest, offset);
        following |= lane_bit_if((offset - before[lane] == pattern->size) & (offset != 0), lane);
        equal |= lane_bit_if(offset == before[lane], lane);
        rising |= lane_bit_if(offset > before[lane], lane);
    }
    pattern->span = (uint64_t)highest + pattern->size;
    pattern->contiguous_lanes = following & lanes & lanes << 1;
    pattern->duplicate_lanes = (equal & lanes & lanes << 1) >> 1;

    pattern->is_rising = (rising & lanes << 1) == (lanes & (lanes - 1));

    pattern->octets = OCTETS_IRREGULAR;
    if (lanes == (lanes & OCTET_STARTS) * UINT8_MAX &&
        (pattern->contiguous_lanes | OCTET_STARTS) == (lanes | OCTET_STARTS))
        pattern->octets = OCTETS_CONSECUTIVE;
    if (((equal & lanes << 1) | OCTET_STARTS | ~lanes) == ALL_LANES)
        pattern->octets = OCTETS_UNIFORM;
}

// Addresses that come from data hardly ever repeat, so a pattern is cached only when it comes a
// second time.
static const AccessPattern *cache_pattern(PatternCache *cache, const AccessPattern *pattern) {
    uint32_t hash = (pattern->lanes + pattern->size) * 0x9E3779B1U;
    FOR_LANES(lane)
        hash += pattern->offsets[lane] * ((lane * lane * 2 + 1) * 0x85EBCA6BU);
    hash ^= hash >> 16;
    __typeof__(*cache->known) *entry = &cache->known[hash % KNOWN_PATTERNS];
    if (!entry->pattern && entry->hash == hash) {
        entry->pattern = g_aligned_alloc(1, sizeof *pattern, _Alignof(AccessPattern));
        *entry->pattern = *pattern;
        entry->pattern->is_cached = true;
        cache->count++;
    }
    if (!entry->pattern) {
        entry->hash = hash;
        return pattern;
    }
    const LaneAddresses same = {pattern->offsets, false, pattern->lanes, pattern->size};
    return entry->hash == hash && entry->pattern->span == pattern->span &&
                   pattern_matches(entry->pattern, &same)
               ? entry->pattern
               : pattern;
}

const AccessPattern *pattern_measure(PatternCache *cache, uint32_t serial,
                                     const LaneAddresses *addresses, AccessPattern *scratch) {
    int32_t distances[WARP_SIZE];
    if (!find_distances(addresses, distances))
        return NULL;
    int32_t least = 0;
    uint32_t bits = 0;
    FOR_LANES(lane) {
        least = MIN(least, distances[lane]);
        bits |= (uint32_t)distances[lane];
    }
    if ((bits & (addresses->size - 1)) != 0)
        return NULL;

    FOR_LANES(lane)
        scratch->offsets[lane] =
            ((uint32_t)distances[lane] - (uint32_t)least) & lanes_select(addresses->lanes, lane);
    scratch->lanes = addresses->lanes;
    scratch->size = addresses->size;
    scratch->is_cached = false;
    classify(scratch);
    const AccessPattern *pattern = cache_pattern(cache, scratch);
    cache->recent[serial % RECENT_PATTERNS] = pattern->is_cached ? pattern : NULL;
    return pattern;
}

AccessPattern pattern_strided(LaneMask lanes, uint32_t size, uint32_t stride) {
    AccessPattern pattern = {.lanes = lanes, .size = size};
    FOR_ACTIVE_LANES(lane, lanes)
        pattern.offsets[lane] = (lane - lanes_first(lanes)) * stride;
    classify(&pattern);
    return pattern;
}

void pattern_gather(const AccessPattern *pattern, const uint8_t *data, uint32_t element_size,
                    void *values) {
    if (element_size == sizeof(uint32_t))
        pattern_gather_32(pattern, data, values);
    else if (element_size == sizeof(uint64_t))
        pattern_gather_64(pattern, data, values);
    else if (element_size == sizeof(uint16_t))
        pattern_gather_16(pattern, data, values);
    else
        pattern_gather_8(pattern, data, values);
}

void pattern_scatter(const AccessPattern *pattern, uint8_t *data, const uint8_t *packed) {
    const size_t size = pattern->size;
    if (size == sizeof(uint32_t) && pattern->contiguous_lanes == 0) {
        FOR_ACTIVE_LANES(lane, pattern->lanes)
            memcpy(data + pattern->offsets[lane], packed + lane * sizeof(uint32_t),
                   sizeof(uint32_t));
        return;
    }
    FOR_RUNS(run, pattern, pattern->lanes)
        memcpy(data + pattern->offsets[run.lane], packed + run.lane * size, run.count * size);
}
