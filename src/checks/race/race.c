// Finds data races: two accesses to one place, not both reads and not both atomic, that nothing
// orders. It goes by which accesses must happen before which, and not by the order in which they
// ran, so it needs no unlucky schedule.
#include <string.h>

#include "checks/memory/written.h"
#include "checks/race/state.h"
#include "sim/core/device.h"

enum { MAX_DEFERRED = 4096 };

// One lane's part of an access.
typedef struct {
    const Access *access;
    uint32_t lane;
    Epoch epoch;
} CurrentAccess;

static void on_region_ending(Listener *self, Region *region) {
    ShadowMemory *shadow = shadow_get(self, &region->shadows);
    shadow_set(self, &region->shadows, NULL);
    if (shadow)
        shadow_free(shadow);
}

// Many threads may store one value, such as a flag, and the order does not matter.
static bool stores_same_value(const CurrentAccess *current, Epoch earlier) {
    const Access *access = current->access;
    const uint32_t other = earlier.thread % WARP_SIZE;
    const bool together = earlier.time == current->epoch.time &&
                          earlier.site == current->epoch.site &&
                          earlier.thread / WARP_SIZE == access->warp->index &&
                          other < current->lane && lanes_have(access->lanes, other) &&
                          access->offsets[other] == access->offsets[current->lane];
    const size_t size = access->size;
    const uint8_t *old = access->region->data + access->start + access->offsets[current->lane];
    return access->stored && memcmp(access->stored + current->lane * size,
                                    together ? access->stored + other * size : old, size) == 0;
}

// Sets `severity`, or returns false for a race that is an accepted idiom.
static bool classify_race(const RaceCheck *check, const CurrentAccess *current, Epoch earlier,
                          ShadowKind kind, Race *race) {
    const Access *access = current->access;
    const AccessSite *later_site = sites_at(&check->sites, current->epoch.site);
    const AccessSite *earlier_site = sites_at(&check->sites, earlier.site);
    const bool is_read = access->kind == ACCESS_READ;
    if (later_site->in_library && earlier_site->in_library &&
        race->relation != CONCURRENT_IN_STREAMS)
        return false;
    if (access->kind == ACCESS_WRITE && kind == SHADOW_WRITES &&
        earlier_site->strength != STRENGTH_ATOMIC && stores_same_value(current, earlier))
        return false;

    // A lock that is released with no fence, or by a plain store, works on today's hardware.
    bool is_warning = race->relation == CONCURRENT_WITHOUT_FENCE ||
                      (later_site->sets_flag && earlier_site->swaps) ||
                      (later_site->swaps && earlier_site->sets_flag);
    if (is_read || kind == SHADOW_READS) {
        if ((is_read ? later_site : earlier_site)->precedes_atomic &&
            (is_read ? earlier_site : later_site)->strength == STRENGTH_ATOMIC)
            return false;
        is_warning |= (is_read ? earlier_site : later_site)->sets_flag &&
                      access->region->kind != REGION_SHARED && race->relation <= CONCURRENT_IN_GRID;
    }
    // Volatile accesses are meant to race, but within a warp they usually stand for a __syncwarp.
    if (earlier_site->strength != STRENGTH_PLAIN && later_site->strength != STRENGTH_PLAIN) {
        if (race->relation != CONCURRENT_IN_WARP || access->region->kind != REGION_SHARED ||
            earlier_site->strength == STRENGTH_ATOMIC || later_site->strength == STRENGTH_ATOMIC)
            return false;
        is_warning = true;
    }
    race->severity = is_warning ? SEVERITY_WARNING : SEVERITY_ERROR;
    return true;
}

static Race race_at(const RaceCheck *check, const CurrentAccess *current, Relation relation) {
    const Access *access = current->access;
    return (Race){relation,
                  SEVERITY_ERROR,
                  access->region,
                  access->start + access->offsets[current->lane],
                  access->warp,
                  .later = {access->kind, .block = check->order->current.block,
                            .thread = current->epoch.thread}};
}

// Returns whether it has reported a race.
static bool examine(RaceCheck *check, const CurrentAccess *current, Epoch earlier,
                    ShadowKind kind) {
    const bool was_atomic = sites_at(&check->sites, earlier.site)->strength == STRENGTH_ATOMIC;
    if (was_atomic && sites_at(&check->sites, current->epoch.site)->strength == STRENGTH_ATOMIC)
        return false;
    Race race = race_at(
        check, current,
        order_relate(check->order, earlier, was_atomic, current->access->warp, current->lane));
    if (race.relation == ORDERED || !classify_race(check, current, earlier, kind, &race))
        return false;
    race.earlier = race_access_of(check, earlier, kind);
    race_report(check->check.findings, &race);
    return true;
}

// Returns whether it has reported a race.
G_GNUC_NO_INLINE static bool examine_lanes(RaceCheck *check, const ShadowMemory *shadow,
                                           ShadowKind kind, const Access *access, Epoch epoch,
                                           LaneMask lanes) {
    const OrderBounds bounds = order_bounds(check->order, access->region);
    FOR_ACTIVE_LANES(lane, lanes) {
        CurrentAccess current = {access, lane, epoch};
        current.epoch.thread += lane;
        const uint64_t start = shadow->skew + access->start + access->offsets[lane];
        const ShadowPage *page = shadow_page(shadow, kind, start);
        for (uint64_t at = start; at < start + access->size; at += 1U << page->cell_bits) {
            const Epoch earlier = page_epoch(page, at);
            if (!order_is_trivial(bounds, earlier, current.epoch.thread) &&
                examine(check, &current, earlier, kind))
                return true;
        }
    }
    return false;
}

// Returns whether it has reported a race. Nearly always, everything is trivially ordered.
static inline bool check_against(RaceCheck *check, const ShadowMemory *shadow, ShadowKind kind,
                                 const Access *access, const AccessSlice *slice) {
    const OrderBounds bounds = order_bounds(check->order, access->region);
    if (shadow->newest[kind] < bounds.horizon)
        return false;
    const LaneMask unordered = shadow_unordered_lanes(shadow, kind, slice, &bounds);
    return unordered != 0 && examine_lanes(check, shadow, kind, access, slice->epoch, unordered);
}

static void note_read(ShadowMemory *shadow, OrderBounds bounds, const AccessPattern *pattern,
                      uint64_t start, Epoch epoch) {
    shadow_record(shadow, SHADOW_READS,
                  &(AccessSlice){pattern, start, pattern->lanes & ~pattern->duplicate_lanes, epoch},
                  &bounds);
}

static void drop_deferred_if_ordered(ShadowMemory *shadow, OrderBounds bounds) {
    if (shadow->deferred_count > 0 && shadow->deferred[0].epoch.time < bounds.barrier)
        shadow->deferred_count = 0;
}

static void flush_deferred(ShadowMemory *shadow, OrderBounds bounds) {
    drop_deferred_if_ordered(shadow, bounds);
    for (const DeferredRead *read = shadow->deferred; shadow->deferred_count > 0;
         shadow->deferred_count--, read++)
        note_read(shadow, bounds, read->pattern, read->start, read->epoch);
}

static inline void defer(ShadowMemory *shadow, OrderBounds bounds, DeferredRead read) {
    drop_deferred_if_ordered(shadow, bounds);
    if (shadow->deferred_count == MAX_DEFERRED)
        flush_deferred(shadow, bounds);
    if (shadow->deferred_count == shadow->deferred_capacity) {
        shadow->deferred_capacity = MAX(4 * shadow->deferred_capacity, 16);
        shadow->deferred = g_renew(DeferredRead, shadow->deferred, shadow->deferred_capacity);
    }
    shadow->deferred[shadow->deferred_count++] = read;
}

static inline void note_load(RaceCheck *check, const Access *access, Epoch epoch) {
    check->recent[check->loads++ % RECENT_LOADS] =
        (RecentLoad){access->region->address + access->start, (uint32_t)access->pattern->span,
                     epoch.thread, epoch.site};
}

// A loop round atomicCAS starts with a plain read, as does a test before atomicMin.
static void note_atomic(RaceCheck *check, const Access *access, Epoch epoch) {
    const uint64_t address = access->region->address + access->start;
    sites_at(&check->sites, epoch.site)->swaps =
        access->warp->instruction->memory.operation >= ATOMIC_EXCHANGE;
    for (const RecentLoad *load = check->recent; load < check->recent + RECENT_LOADS; load++)
        if (load->thread == epoch.thread && load->address < address + access->pattern->span &&
            address < load->address + load->span)
            sites_at(&check->sites, load->site)->precedes_atomic = true;
}

// The lanes whose store changes nothing, as when Floyd-Warshall keeps a distance. No order matters.
// A constant still counts, as does a first store, or zeroing fresh memory would never race.
static LaneMask lanes_with_silent_store(const Access *access, const AccessSite *site) {
    const Region *region = access->region;
    const ByteSet *written = written_bytes(region);
    const uint32_t size = access->size;
    if (!access->stored || region->kind == REGION_SHARED || site->sets_flag ||
        size < sizeof(uint32_t) || access->warp->instruction->memory.elements > 1 ||
        (written && !byte_set_has(written, access->start)))
        return 0;
    LaneValues old;
    pattern_gather(access->pattern, region->data + access->start, size, &old);
    LaneMask lanes = 0;
    if (size == sizeof(uint32_t))
        FOR_LANES(lane)
            lanes |= -(uint32_t)(old.narrow[lane] == ((const uint32_t *)access->stored)[lane]) &
                     LANE_BITS[lane];
    else
        FOR_LANES(lane)
            lanes |= -(uint32_t)(old.wide[lane] == ((const uint64_t *)access->stored)[lane]) &
                     LANE_BITS[lane];
    return lanes;
}

static void check_write(RaceCheck *check, ShadowMemory *shadow, const Access *access, Epoch epoch) {
    const OrderBounds bounds = order_bounds(check->order, access->region);
    const LaneMask lanes =
        access->lanes & ~lanes_with_silent_store(access, sites_at(&check->sites, epoch.site));
    const ShadowKind kind = access->kind == ACCESS_ATOMIC ? SHADOW_ATOMICS : SHADOW_WRITES;
    bool reported = false;
    flush_deferred(shadow, bounds);
    shadow->deferring_since = 0;
    // Lanes of one store may race with each other, so those that could meet are taken in turn.
    for (LaneMask rest = lanes; rest != 0;) {
        const LaneMask later = kind == SHADOW_ATOMICS || access->pattern->is_rising
                                   ? 0
                                   : pattern_first_run(access->pattern, rest).rest;
        const AccessSlice slice = {access->pattern, access->start, rest & ~later, epoch};
        for (ShadowKind other = 0; other < SHADOW_KIND_COUNT && !reported; other++)
            if (other != SHADOW_ATOMICS || kind != SHADOW_ATOMICS)
                reported = check_against(check, shadow, other, access, &slice);
        shadow_record(shadow, kind, &slice, &bounds);
        shadow_drop_reads(shadow, &slice);
        rest = later;
    }
}

static inline void check_read(RaceCheck *check, ShadowMemory *shadow, const Access *access,
                              Epoch epoch) {
    const OrderBounds bounds = order_bounds(check->order, access->region);
    const bool follows_write =
        MAX(shadow->newest[SHADOW_WRITES], shadow->newest[SHADOW_ATOMICS]) >= bounds.horizon;
    note_load(check, access, epoch);
    const AccessSlice slice = {access->pattern, access->start, access->lanes, epoch};
    if (follows_write && !check_against(check, shadow, SHADOW_WRITES, access, &slice))
        check_against(check, shadow, SHADOW_ATOMICS, access, &slice);
    if (access->region->kind == REGION_SHARED && access->pattern->is_cached) {
        defer(shadow, bounds, (DeferredRead){access->pattern, (uint32_t)access->start, epoch});
        shadow->deferring_since = follows_write ? 0 : bounds.barrier;
    } else {
        flush_deferred(shadow, bounds);
        note_read(shadow, bounds, access->pattern, access->start, epoch);
    }
}

G_GNUC_NO_INLINE static void check_access(RaceCheck *check, const Access *access) {
    Ordering *order = check->order;
    if (order->exhausted || access->is_builtin)
        return;
    if (access->warp->instruction->memory.order != ORDER_WEAK)
        order_note_strong(order, access);
    ShadowMemory *shadow = shadow_of(check, access->region);
    if (!shadow)
        return;
    const Epoch epoch = {order->now, (uint16_t)(access->warp->index * WARP_SIZE),
                         (uint16_t)sites_number(&check->sites, access->warp)};
    if (epoch.site == 0)
        order_exhaust(order);

    if (access->kind == ACCESS_ATOMIC)
        note_atomic(check, access, epoch);
    if (access->kind == ACCESS_READ)
        check_read(check, shadow, access, epoch);
    else
        check_write(check, shadow, access, epoch);
    if (shadow->bulk)
        bulk_check_access(check, shadow, access);
}

// A fast path for the commonest access of all: a plain read of a shared array that nothing has
// written since the last barrier, by an instruction that has come before.
static void on_access(Listener *self, const Access *access) {
    RaceCheck *check = (RaceCheck *)self;
    ShadowMemory *shadow = shadow_get(self, &access->region->shadows);
    const uint32_t site = sites_plain_read(&check->sites, access);
    if (site == 0 || !shadow || shadow->deferred_count == shadow->deferred_capacity ||
        shadow->deferring_since != check->order->current.block->barrier ||
        !access->pattern->is_cached) {
        check_access(check, access);
        return;
    }
    const Epoch epoch = {check->order->now, (uint16_t)(access->warp->index * WARP_SIZE),
                         (uint16_t)site};
    note_load(check, access, epoch);
    shadow->deferred[shadow->deferred_count++] =
        (DeferredRead){access->pattern, (uint32_t)access->start, epoch};
}

static void on_block_started(Listener *self, Block *block G_GNUC_UNUSED) {
    RaceCheck *check = (RaceCheck *)self;
    memset(check->recent, 0, sizeof check->recent);
}

DEFINE_CHECK(race) {
    RaceCheck *check = g_new0(RaceCheck, 1);
    check->check.listener = (Listener){.region_ending = on_region_ending,
                                       .transfer = bulk_on_transfer,
                                       .block_started = on_block_started,
                                       .access = on_access,
                                       .shadow_name = "race"};
    check->order = order_new();
    sites_init(&check->sites);
    listener_register(&check->order->listener);
    return &check->check;
}
