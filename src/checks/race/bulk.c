// Races that a copy, a fill or a library's kernel takes part in. Those are always between streams,
// so a program with one stream pays nothing here.
#include "checks/race/extent.h"
#include "checks/race/state.h"
#include "sim/core/device.h"

enum { MAX_BULK = 256 };

static Party party_of_bulk(const BulkAccess *bulk) {
    return (Party){bulk->kind, {.site = bulk->caller.site}, .api = bulk->caller.api};
}

static bool may_meet(const RaceCheck *check, const BulkAccess *bulk, AccessKind kind) {
    return (bulk->kind != ACCESS_READ || kind != ACCESS_READ) &&
           order_is_in_rival_task(check->order, bulk->time);
}

void bulk_check_access(RaceCheck *check, const History *history, const Access *access) {
    for (guint i = history->bulk->len; i-- > 0;) {
        const BulkAccess *bulk = &g_array_index(history->bulk, BulkAccess, i);
        if (bulk->time < check->order->task_horizon)
            return;
        if (access->end <= bulk->extent.offset ||
            access->start >= bulk->extent.offset + bulk->extent.pitch * bulk->extent.height ||
            !may_meet(check, bulk, access->kind))
            continue;
        FOR_ACTIVE_LANES(lane, access->lanes) {
            const uint64_t offset = access->start + access->offsets[lane];
            if (!extent_contains(&bulk->extent, offset))
                continue;
            const Party thread = {access->kind, .block = check->order->current.block,
                                  .thread = access->warp->index * WARP_SIZE + lane};
            const Race race = {APART_IN_STREAMS, SEVERITY_ERROR,      access->region, offset,
                               access->warp,     party_of_bulk(bulk), thread};
            race_report(check->check.findings, &race);
            return;
        }
    }
}

static bool find_stamp_in(const RaceCheck *check, const History *history, Plane plane,
                          const Extent *extent, Race *race) {
    for (uint64_t row = 0; row < extent->height; row++) {
        const uint64_t start = history->skew + extent->offset + row * extent->pitch;
        for (uint64_t at = start; at < start + extent->width;) {
            const Page *page = history_page(history, plane, at);
            const bool is_recent = page && page->newest >= check->order->task_horizon;
            const Stamp stamp = is_recent ? page_stamp(page, at) : (Stamp){0};
            if (order_is_in_rival_task(check->order, stamp.time)) {
                race->offset = at - history->skew;
                race->earlier = race_party(check, stamp, plane);
                return true;
            }
            const uint32_t step = is_recent ? page->cell_bits : PAGE_BITS;
            at = ((at >> step) + 1) << step;
        }
    }
    return false;
}

static bool find_bulk_in(const RaceCheck *check, const History *history, const BulkAccess *bulk,
                         Race *race) {
    for (guint i = 0; history->bulk && i < history->bulk->len; i++) {
        const BulkAccess *earlier = &g_array_index(history->bulk, BulkAccess, i);
        if (may_meet(check, earlier, bulk->kind) &&
            extents_meet(&earlier->extent, &bulk->extent, &race->offset)) {
            race->earlier = party_of_bulk(earlier);
            return true;
        }
    }
    return false;
}

static void check_extent(RaceCheck *check, const Extent *extent, AccessKind kind, Caller caller) {
    const Ordering *order = check->order;
    const bool has_rivals = order->task_horizon < order->task_started;
    const bool will_have_rivals = device.streams->len > 1;
    History *history = extent->region && (has_rivals || will_have_rivals)
                           ? history_of(check, extent->region)
                           : NULL;
    if (!history)
        return;

    const BulkAccess bulk = {*extent, kind, order->now, caller};
    Race race = {APART_IN_STREAMS, SEVERITY_ERROR, extent->region, .later = party_of_bulk(&bulk)};
    if (has_rivals &&
        (find_bulk_in(check, history, &bulk, &race) ||
         find_stamp_in(check, history, PLANE_WRITES, extent, &race) ||
         find_stamp_in(check, history, PLANE_ATOMICS, extent, &race) ||
         (kind != ACCESS_READ && find_stamp_in(check, history, PLANE_READS, extent, &race))))
        race_report(check->check.findings, &race);
    if (!will_have_rivals)
        return;
    if (!history->bulk)
        history->bulk = g_array_new(FALSE, FALSE, sizeof(BulkAccess));
    if (history->bulk->len == MAX_BULK)
        g_array_remove_range(history->bulk, 0, MAX_BULK / 2);
    g_array_append_val(history->bulk, bulk);
}

void bulk_on_transfer(Listener *self, const Transfer *transfer) {
    RaceCheck *check = (RaceCheck *)self;
    if (check->order->exhausted)
        return;
    check_extent(check, &transfer->read, ACCESS_READ, transfer->caller);
    check_extent(check, &transfer->written, ACCESS_WRITE, transfer->caller);
}
