#include "sim/base/access_pattern.h"

#include <glib.h>
#include <string.h>

// The lanes that start an octet.
static const LaneMask LEADERS = 0x01010101;

void spread_memo_tidy(SpreadMemo *memo) {
    if (memo->count < KNOWN_SPREADS / 8)
        return;
    for (size_t i = 0; i < KNOWN_SPREADS; i++)
        g_aligned_free(memo->known[i].spread);
    memset(memo, 0, sizeof *memo);
}

// Returns false if some lane is too far from the first.
static bool find_distances(const Addresses *addresses, int32_t distances[WARP_SIZE]) {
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

// Works out the rest from the offsets, the lanes and the size.
static void describe(Spread *spread) {
    const LaneMask lanes = spread->lanes;
    uint32_t before[WARP_SIZE] = {0};
    memcpy(before + 1, spread->offsets, sizeof before - sizeof *before);
    uint32_t highest = 0;
    LaneMask following = 0;
    LaneMask alike = 0;
    LaneMask rising = 0;
    FOR_LANES(lane) {
        const uint32_t offset = spread->offsets[lane];
        highest = MAX(highest, offset);
        following |=
            -(uint32_t)((offset - before[lane] == spread->size) & (offset != 0)) & LANE_BITS[lane];
        alike |= -(uint32_t)(offset == before[lane]) & LANE_BITS[lane];
        rising |= -(uint32_t)(offset > before[lane]) & LANE_BITS[lane];
    }
    spread->span = (uint64_t)highest + spread->size;
    spread->followers = following & lanes & lanes << 1;
    spread->echoes = (alike & lanes & lanes << 1) >> 1;

    spread->is_rising = (rising & lanes << 1) == (lanes & (lanes - 1));

    spread->octets = OCTETS_IRREGULAR;
    if (lanes == (lanes & LEADERS) * UINT8_MAX &&
        (spread->followers | LEADERS) == (lanes | LEADERS))
        spread->octets = OCTETS_CONSECUTIVE;
    if (((alike & lanes << 1) | LEADERS | ~lanes) == ALL_LANES)
        spread->octets = OCTETS_ALIKE;
}

// Addresses that come from data hardly ever repeat, so a spread is kept only when it has.
static const Spread *remember(SpreadMemo *memo, const Spread *spread) {
    uint32_t hash = (spread->lanes + spread->size) * 0x9E3779B1U;
    FOR_LANES(lane)
        hash += spread->offsets[lane] * ((lane * lane * 2 + 1) * 0x85EBCA6BU);
    hash ^= hash >> 16;
    __typeof__(*memo->known) *entry = &memo->known[hash % KNOWN_SPREADS];
    if (!entry->spread && entry->hash == hash) {
        entry->spread = g_aligned_alloc(1, sizeof *spread, _Alignof(Spread));
        *entry->spread = *spread;
        entry->spread->lasts = true;
        memo->count++;
    }
    if (!entry->spread) {
        entry->hash = hash;
        return spread;
    }
    const Addresses same = {spread->offsets, false, spread->lanes, spread->size};
    return entry->hash == hash && entry->spread->span == spread->span &&
                   spread_fits(entry->spread, &same)
               ? entry->spread
               : spread;
}

const Spread *spread_measure(SpreadMemo *memo, uint32_t serial, const Addresses *addresses,
                             Spread *scratch) {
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
    scratch->lasts = false;
    describe(scratch);
    const Spread *spread = remember(memo, scratch);
    memo->recent[serial % RECENT_SPREADS] = spread->lasts ? spread : NULL;
    return spread;
}

Spread spread_evenly(LaneMask lanes, uint32_t size, uint32_t stride) {
    Spread spread = {.lanes = lanes, .size = size};
    FOR_ACTIVE_LANES(lane, lanes)
        spread.offsets[lane] = (lane - lanes_first(lanes)) * stride;
    describe(&spread);
    return spread;
}

void spread_gather(const Spread *spread, const uint8_t *data, uint32_t element_size, void *values) {
    if (element_size == sizeof(uint32_t))
        spread_gather_32(spread, data, values);
    else if (element_size == sizeof(uint64_t))
        spread_gather_64(spread, data, values);
    else if (element_size == sizeof(uint16_t))
        spread_gather_16(spread, data, values);
    else
        spread_gather_8(spread, data, values);
}

void spread_scatter(const Spread *spread, uint8_t *data, const uint8_t *packed) {
    const size_t size = spread->size;
    if (size == sizeof(uint32_t) && spread->followers == 0) {
        FOR_ACTIVE_LANES(lane, spread->lanes)
            memcpy(data + spread->offsets[lane], packed + lane * sizeof(uint32_t),
                   sizeof(uint32_t));
        return;
    }
    FOR_RUNS(run, spread, spread->lanes)
        memcpy(data + spread->offsets[run.lane], packed + run.lane * size, run.count * size);
}
