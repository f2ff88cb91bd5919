// Races that a copy, a fill or a library's kernel takes part in. Those are always between streams,
// so a program with one stream pays nothing here.
#include "checks/race/extent.h"
#include "checks/race/state.h"
#include "sim/core/device.h"

enum { MAX_BULK = 256 };

static RaceAccess race_access_of_bulk(const BulkAccess *bulk) {
    return (RaceAccess){bulk->kind, {.site = bulk->caller.site}, .api = bulk->caller.api};
}

static bool may_race(const RaceCheck *check, const BulkAccess *bulk, AccessKind kind) {
    return (bulk->kind != ACCESS_READ || kind != ACCESS_READ) &&
           order_is_in_concurrent_task(check->order, bulk->time);
}

void bulk_check_access(RaceCheck *check, const ShadowMemory *shadow, const Access *access) {
    for (guint i = shadow->bulk->len; i-- > 0;) {
        const BulkAccess *bulk = &g_array_index(shadow->bulk, BulkAccess, i);
        if (bulk->time < check->order->task_horizon)
            return;
        if (access->end <= bulk->extent.offset ||
            access->start >= bulk->extent.offset + bulk->extent.pitch * bulk->extent.height ||
            !may_race(check, bulk, access->kind))
            continue;
        FOR_ACTIVE_LANES(lane, access->lanes) {
            const uint64_t offset = access->start + access->offsets[lane];
            if (!extent_contains(&bulk->extent, offset) ||
                order_knows_task(check->order, bulk->time, access->warp->index * WARP_SIZE + lane))
                continue;
            const RaceAccess thread = {access->kind, .block = check->order->current.block,
                                       .epoch.thread =
                                           (uint16_t)(access->warp->index * WARP_SIZE + lane)};
            const Race race = {
                CONCURRENT_IN_STREAMS, HAZARD_UNORDERED,          access->region, offset,
                access->warp,          race_access_of_bulk(bulk), .later = thread};
            race_report(check->check.findings, &check->sites, &race);
            return;
        }
    }
}

typedef struct {
    EpochVisitor visitor;
    const RaceCheck *check;
    uint32_t lane;
    Epoch found;
} StreamSearch;

static bool is_in_other_stream(EpochVisitor *self, uint32_t lane, Epoch earlier) {
    StreamSearch *search = (StreamSearch *)self;
    search->lane = lane;
    search->found = earlier;
    return order_is_in_concurrent_task(search->check->order, earlier.time);
}

// Reads that another stream's have displaced from their cells. A byte stands for a lane here.
static bool find_in_overflow(const RaceCheck *check, const ShadowPage *page, uint64_t start,
                             uint64_t end, uint64_t *position, Epoch *epoch) {
    const OrderBounds bounds = {.horizon = check->order->task_horizon, .segment = UINT32_MAX};
    const PageRun run = {start,
                         .count = (uint32_t)MIN(end - start, PAGE_BYTES - start % PAGE_BYTES)};
    StreamSearch search = {.visitor.visit = is_in_other_stream, .check = check};
    if (!overflow_visit(page->overflow, run, bounds, 0, &search.visitor))
        return false;
    *position = start + search.lane;
    *epoch = search.found;
    return true;
}

static bool find_epoch_in(const RaceCheck *check, const ShadowMemory *shadow, ShadowKind kind,
                          const Extent *extent, Race *race) {
    for (uint64_t row = 0; row < extent->height; row++) {
        const uint64_t start = shadow->skew + extent->offset + row * extent->pitch;
        for (uint64_t at = start; at < start + extent->width;) {
            const ShadowPage *page = shadow_page(shadow, kind, at);
            const bool is_recent = page && page->newest >= check->order->task_horizon;
            Epoch epoch = is_recent ? page_epoch(page, at) : (Epoch){0};
            const bool has_list =
                is_recent && page->overflow && (at == start || at % PAGE_BYTES == 0);
            if (order_is_in_concurrent_task(check->order, epoch.time) ||
                (has_list &&
                 find_in_overflow(check, page, at, start + extent->width, &at, &epoch))) {
                race->offset = at - shadow->skew;
                race->earlier = race_access_of(check, epoch, kind);
                return true;
            }
            const uint32_t step = is_recent ? page->cell_bits : PAGE_BITS;
            at = ((at >> step) + 1) << step;
        }
    }
    return false;
}

static bool find_bulk_in(const RaceCheck *check, const ShadowMemory *shadow, const BulkAccess *bulk,
                         Race *race) {
    for (guint i = 0; shadow->bulk && i < shadow->bulk->len; i++) {
        const BulkAccess *earlier = &g_array_index(shadow->bulk, BulkAccess, i);
        if (may_race(check, earlier, bulk->kind) &&
            extents_overlap(&earlier->extent, &bulk->extent, &race->offset)) {
            race->earlier = race_access_of_bulk(earlier);
            return true;
        }
    }
    return false;
}

static void check_extent(RaceCheck *check, const Extent *extent, AccessKind kind, Caller caller) {
    const Ordering *order = check->order;
    const bool has_concurrent = order->task_horizon < order->task_started;
    const bool will_have_concurrent = device.streams->len > 1;
    ShadowMemory *shadow = extent->region && (has_concurrent || will_have_concurrent)
                               ? shadow_of(check, extent->region)
                               : NULL;
    if (!shadow)
        return;

    const BulkAccess bulk = {*extent, kind, order->now, caller};
    Race race = {CONCURRENT_IN_STREAMS, HAZARD_UNORDERED, extent->region,
                 .later = race_access_of_bulk(&bulk)};
    bool found = has_concurrent && find_bulk_in(check, shadow, &bulk, &race);
    const ShadowKind end = kind == ACCESS_READ ? SHADOW_READS : SHADOW_KIND_COUNT;
    for (ShadowKind other = 0; has_concurrent && other < end && !found; other++)
        found = shadow->newest[other] >= order->task_horizon &&
                find_epoch_in(check, shadow, other, extent, &race);
    if (found)
        race_report(check->check.findings, &check->sites, &race);
    if (!will_have_concurrent)
        return;
    if (!shadow->bulk)
        shadow->bulk = g_array_new(FALSE, FALSE, sizeof(BulkAccess));
    if (shadow->bulk->len == MAX_BULK)
        g_array_remove_range(shadow->bulk, 0, MAX_BULK / 2);
    g_array_append_val(shadow->bulk, bulk);
}

void bulk_on_transfer(Listener *self, const Transfer *transfer) {
    RaceCheck *check = (RaceCheck *)self;
    if (check->order->exhausted)
        return;
    check_extent(check, &transfer->read, ACCESS_READ, transfer->caller);
    check_extent(check, &transfer->written, ACCESS_WRITE, transfer->caller);
}
