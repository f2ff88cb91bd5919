// Finds data races: two accesses to one place, not both reads and not both atomic, that nothing
// orders. It goes by what must happen, not by what did, so it needs no unlucky schedule.
#include <string.h>

#include "checks/memory/written.h"
#include "checks/race/state.h"
#include "sim/core/device.h"

enum { MAX_DEFERRED = 4096 };

// One lane's part of an access.
typedef struct {
    const Access *access;
    uint32_t lane;
    Stamp stamp;
} Touch;

static void on_region_ending(Listener *self, Region *region) {
    History *history = shadow_get(self, &region->shadows);
    shadow_set(self, &region->shadows, NULL);
    if (history)
        history_free(history);
}

// Many threads may store one value, such as a flag, and the order does not matter.
static bool stores_same_value(const Touch *touch, Stamp earlier) {
    const Access *access = touch->access;
    const uint32_t other = earlier.thread % WARP_SIZE;
    const bool together = earlier.time == touch->stamp.time && earlier.site == touch->stamp.site &&
                          earlier.thread / WARP_SIZE == access->warp->index &&
                          other < touch->lane && lanes_have(access->lanes, other) &&
                          access->offsets[other] == access->offsets[touch->lane];
    const size_t size = access->size;
    const uint8_t *old = access->region->data + access->start + access->offsets[touch->lane];
    return access->stored && memcmp(access->stored + touch->lane * size,
                                    together ? access->stored + other * size : old, size) == 0;
}

// Sets `severity`, or returns false for a race that is an accepted idiom.
static bool matters(const RaceCheck *check, const Touch *touch, Stamp earlier, Plane plane,
                    Race *race) {
    const Access *access = touch->access;
    const Site *ours = sites_at(&check->sites, touch->stamp.site);
    const Site *theirs = sites_at(&check->sites, earlier.site);
    const bool we_read = access->kind == ACCESS_READ;
    if (ours->in_library && theirs->in_library && race->relation != APART_IN_STREAMS)
        return false;
    if (access->kind == ACCESS_WRITE && plane == PLANE_WRITES &&
        theirs->strength != STRENGTH_ATOMIC && stores_same_value(touch, earlier))
        return false;

    // A lock that is released with no fence, or by a plain store, works on today's hardware.
    bool doubtful = race->relation == APART_FOR_WANT_OF_FENCE ||
                    (ours->sets_flag && theirs->swaps) || (ours->swaps && theirs->sets_flag);
    if (we_read || plane == PLANE_READS) {
        if ((we_read ? ours : theirs)->peeks &&
            (we_read ? theirs : ours)->strength == STRENGTH_ATOMIC)
            return false;
        doubtful |= (we_read ? theirs : ours)->sets_flag && access->region->kind != REGION_SHARED &&
                    race->relation <= APART_IN_GRID;
    }
    // Volatile accesses are meant to race, but within a warp they usually stand for a __syncwarp.
    if (theirs->strength != STRENGTH_PLAIN && ours->strength != STRENGTH_PLAIN) {
        if (race->relation != APART_IN_WARP || access->region->kind != REGION_SHARED ||
            theirs->strength == STRENGTH_ATOMIC || ours->strength == STRENGTH_ATOMIC)
            return false;
        doubtful = true;
    }
    race->severity = doubtful ? SEVERITY_WARNING : SEVERITY_ERROR;
    return true;
}

static Race race_at(const RaceCheck *check, const Touch *touch, Relation relation) {
    const Access *access = touch->access;
    return (Race){relation,
                  SEVERITY_ERROR,
                  access->region,
                  access->start + access->offsets[touch->lane],
                  access->warp,
                  .later = {access->kind, .block = check->order->current.block,
                            .thread = touch->stamp.thread}};
}

// Returns whether it has reported a race.
static bool examine(RaceCheck *check, const Touch *touch, Stamp earlier, Plane plane) {
    const bool was_atomic = sites_at(&check->sites, earlier.site)->strength == STRENGTH_ATOMIC;
    if (was_atomic && sites_at(&check->sites, touch->stamp.site)->strength == STRENGTH_ATOMIC)
        return false;
    Race race =
        race_at(check, touch,
                order_relate(check->order, earlier, was_atomic, touch->access->warp, touch->lane));
    if (race.relation == ORDERED || !matters(check, touch, earlier, plane, &race))
        return false;
    race.earlier = race_party(check, earlier, plane);
    race_report(check->check.findings, &race);
    return true;
}

// Returns whether it has reported a race.
G_GNUC_NO_INLINE static bool examine_lanes(RaceCheck *check, const History *history, Plane plane,
                                           const Access *access, Stamp stamp, LaneMask lanes) {
    const Landmarks marks = order_landmarks(check->order, access->region);
    FOR_ACTIVE_LANES(lane, lanes) {
        Touch touch = {access, lane, stamp};
        touch.stamp.thread += lane;
        const uint64_t start = history->skew + access->start + access->offsets[lane];
        const Page *page = history_page(history, plane, start);
        for (uint64_t at = start; at < start + access->size; at += 1U << page->cell_bits) {
            const Stamp earlier = page_stamp(page, at);
            if (!order_is_plain(marks, earlier, touch.stamp.thread) &&
                examine(check, &touch, earlier, plane))
                return true;
        }
    }
    return false;
}

// Returns whether it has reported a race. Nearly always, all is plainly in order.
static inline bool check_plane(RaceCheck *check, const History *history, Plane plane,
                               const Access *access, const Footprint *footprint) {
    const Landmarks marks = order_landmarks(check->order, access->region);
    if (history->newest[plane] < marks.horizon)
        return false;
    const LaneMask suspects = history_suspects(history, plane, footprint, &marks);
    return suspects != 0 &&
           examine_lanes(check, history, plane, access, footprint->stamp, suspects);
}

static void note_read(History *history, Landmarks marks, const Spread *spread, uint64_t start,
                      Stamp stamp) {
    history_note(history, PLANE_READS,
                 &(Footprint){spread, start, spread->lanes & ~spread->echoes, stamp}, &marks);
}

static void drop_deferred_if_ordered(History *history, Landmarks marks) {
    if (history->deferred_count > 0 && history->deferred[0].stamp.time < marks.barrier)
        history->deferred_count = 0;
}

static void settle_deferred(History *history, Landmarks marks) {
    drop_deferred_if_ordered(history, marks);
    for (const DeferredRead *read = history->deferred; history->deferred_count > 0;
         history->deferred_count--, read++)
        note_read(history, marks, read->spread, read->start, read->stamp);
}

static inline void defer(History *history, Landmarks marks, DeferredRead read) {
    drop_deferred_if_ordered(history, marks);
    if (history->deferred_count == MAX_DEFERRED)
        settle_deferred(history, marks);
    if (history->deferred_count == history->deferred_capacity) {
        history->deferred_capacity = MAX(4 * history->deferred_capacity, 16);
        history->deferred = g_renew(DeferredRead, history->deferred, history->deferred_capacity);
    }
    history->deferred[history->deferred_count++] = read;
}

static inline void note_load(RaceCheck *check, const Access *access, Stamp stamp) {
    check->recent[check->loads++ % RECENT_LOADS] =
        (RecentLoad){access->region->address + access->start, (uint32_t)access->spread->span,
                     stamp.thread, stamp.site};
}

// A loop round atomicCAS starts with a plain read, as does a test before atomicMin.
static void note_atomic(RaceCheck *check, const Access *access, Stamp stamp) {
    const uint64_t address = access->region->address + access->start;
    sites_at(&check->sites, stamp.site)->swaps =
        access->warp->instruction->memory.operation >= ATOMIC_EXCHANGE;
    for (const RecentLoad *load = check->recent; load < check->recent + RECENT_LOADS; load++)
        if (load->thread == stamp.thread && load->address < address + access->spread->span &&
            address < load->address + load->span)
            sites_at(&check->sites, load->site)->peeks = true;
}

// The lanes whose store changes nothing, as when Floyd-Warshall keeps a distance. No order matters.
// A constant still counts, as does a first store, or zeroing fresh memory would never race.
static LaneMask lanes_storing_in_vain(const Access *access, const Site *site) {
    const Region *region = access->region;
    const ByteSet *written = written_bytes(region);
    const uint32_t size = access->size;
    if (!access->stored || region->kind == REGION_SHARED || site->sets_flag ||
        size < sizeof(uint32_t) || access->warp->instruction->memory.elements > 1 ||
        (written && !byte_set_has(written, access->start)))
        return 0;
    LaneValues old;
    spread_gather(access->spread, region->data + access->start, size, &old);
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

static void check_write(RaceCheck *check, History *history, const Access *access, Stamp stamp) {
    const Landmarks marks = order_landmarks(check->order, access->region);
    const LaneMask lanes =
        access->lanes & ~lanes_storing_in_vain(access, sites_at(&check->sites, stamp.site));
    const Plane plane = access->kind == ACCESS_ATOMIC ? PLANE_ATOMICS : PLANE_WRITES;
    bool reported = false;
    settle_deferred(history, marks);
    history->deferring_since = 0;
    // Lanes of one store may race with each other, so those that could meet are taken in turn.
    for (LaneMask rest = lanes; rest != 0;) {
        const LaneMask later = plane == PLANE_ATOMICS || access->spread->is_rising
                                   ? 0
                                   : spread_run(access->spread, rest).rest;
        const Footprint footprint = {access->spread, access->start, rest & ~later, stamp};
        for (Plane other = 0; other < PLANE_COUNT && !reported; other++)
            if (other != PLANE_ATOMICS || plane != PLANE_ATOMICS)
                reported = check_plane(check, history, other, access, &footprint);
        history_note(history, plane, &footprint, &marks);
        history_drop_reads(history, &footprint);
        rest = later;
    }
}

static inline void check_read(RaceCheck *check, History *history, const Access *access,
                              Stamp stamp) {
    const Landmarks marks = order_landmarks(check->order, access->region);
    const bool follows_write =
        MAX(history->newest[PLANE_WRITES], history->newest[PLANE_ATOMICS]) >= marks.horizon;
    note_load(check, access, stamp);
    const Footprint footprint = {access->spread, access->start, access->lanes, stamp};
    if (follows_write && !check_plane(check, history, PLANE_WRITES, access, &footprint))
        check_plane(check, history, PLANE_ATOMICS, access, &footprint);
    if (access->region->kind == REGION_SHARED && access->spread->lasts) {
        defer(history, marks, (DeferredRead){access->spread, (uint32_t)access->start, stamp});
        history->deferring_since = follows_write ? 0 : marks.barrier;
    } else {
        settle_deferred(history, marks);
        note_read(history, marks, access->spread, access->start, stamp);
    }
}

G_GNUC_NO_INLINE static void check_access(RaceCheck *check, const Access *access) {
    Ordering *order = check->order;
    if (order->exhausted || access->is_builtin)
        return;
    if (access->warp->instruction->memory.order != ORDER_WEAK)
        order_note_strong(order, access);
    History *history = history_of(check, access->region);
    if (!history)
        return;
    const Stamp stamp = {order->now, (uint16_t)(access->warp->index * WARP_SIZE),
                         (uint16_t)sites_number(&check->sites, access->warp)};
    if (stamp.site == 0)
        order_exhaust(order);

    if (access->kind == ACCESS_ATOMIC)
        note_atomic(check, access, stamp);
    if (access->kind == ACCESS_READ)
        check_read(check, history, access, stamp);
    else
        check_write(check, history, access, stamp);
    if (history->bulk)
        bulk_check_access(check, history, access);
}

// Takes the commonest access of all by itself: a plain read of a shared array that nothing has
// written since the last barrier, by an instruction that has come before.
static void on_access(Listener *self, const Access *access) {
    RaceCheck *check = (RaceCheck *)self;
    History *history = shadow_get(self, &access->region->shadows);
    const uint32_t site = sites_plain_read(&check->sites, access);
    if (site == 0 || !history || history->deferred_count == history->deferred_capacity ||
        history->deferring_since != check->order->current.block->barrier ||
        !access->spread->lasts) {
        check_access(check, access);
        return;
    }
    const Stamp stamp = {check->order->now, (uint16_t)(access->warp->index * WARP_SIZE),
                         (uint16_t)site};
    note_load(check, access, stamp);
    history->deferred[history->deferred_count++] =
        (DeferredRead){access->spread, (uint32_t)access->start, stamp};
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
    device_listen(&check->order->listener);
    return &check->check;
}
