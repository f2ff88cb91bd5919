// Finds data races: two accesses to one place, not both reads and not both atomic, that nothing
// orders. It goes by what must happen, not by what did, so it needs no unlucky schedule.
#include <string.h>

#include "checks/race/state.h"
#include "sim/device.h"

enum { MAX_DEFERRED = 4096 };

// One lane's part of an access.
typedef struct {
    const Access *access;
    uint32_t lane;
    Stamp stamp;
} Touch;

static void on_region_ending(Listener *self G_GNUC_UNUSED, Region *region) {
    History *history = g_steal_pointer(&region->shadows[SHADOW_HISTORY]);
    if (history)
        history_free(history);
}

// Many threads may store one value, such as a flag, and the order does not matter.
static bool stores_same_value(const Touch *touch, Stamp earlier) {
    const Access *access = touch->access;
    const Instruction *store = access->warp->instruction;
    const uint32_t other = earlier.thread % WARP_SIZE;
    const bool together = earlier.time == touch->stamp.time && earlier.site == touch->stamp.site &&
                          earlier.thread / WARP_SIZE == access->warp->index &&
                          other < touch->lane && lanes_have(access->lanes, other) &&
                          access->offsets[other] == access->offsets[touch->lane];
    const uint8_t *data = access->region->data + access->start + access->offsets[touch->lane];
    for (uint32_t i = 0; i < store->memory.elements; i++, data += store->memory.element_size) {
        const uint64_t value = warp_read(access->warp, store->sources[i], store->wide, touch->lane);
        const uint64_t beside = warp_read(access->warp, store->sources[i], store->wide, other);
        if (memcmp(&value, together ? (const void *)&beside : data, store->memory.element_size) !=
            0)
            return false;
    }
    return true;
}

// Sets `severity`, or returns false for a race that is an accepted idiom.
static bool matters(const RaceCheck *check, const Touch *touch, Stamp earlier,
                    AccessKind earlier_kind, Race *race) {
    const Access *access = touch->access;
    const Site *ours = sites_at(&check->sites, touch->stamp.site);
    const Site *theirs = sites_at(&check->sites, earlier.site);
    const bool we_read = access->kind == ACCESS_READ;
    if (ours->in_library && theirs->in_library && race->relation != APART_IN_STREAMS)
        return false;
    if (access->kind == ACCESS_WRITE && earlier_kind == ACCESS_WRITE &&
        theirs->strength != STRENGTH_ATOMIC && stores_same_value(touch, earlier))
        return false;

    // A lock that is released with no fence, or by a plain store, works on today's hardware.
    bool doubtful = race->relation == APART_FOR_WANT_OF_FENCE ||
                    (ours->sets_flag && theirs->swaps) || (ours->swaps && theirs->sets_flag);
    if (we_read || earlier_kind == ACCESS_READ) {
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
static bool examine(RaceCheck *check, const Touch *touch, Stamp earlier, AccessKind earlier_kind) {
    const bool was_atomic = sites_at(&check->sites, earlier.site)->strength == STRENGTH_ATOMIC;
    if (was_atomic && sites_at(&check->sites, touch->stamp.site)->strength == STRENGTH_ATOMIC)
        return false;
    Race race =
        race_at(check, touch,
                order_relate(check->order, earlier, was_atomic, touch->access->warp, touch->lane));
    if (race.relation == ORDERED || !matters(check, touch, earlier, earlier_kind, &race))
        return false;
    race.earlier = race_party(check, earlier, earlier_kind);
    race_report(check->check.findings, &race);
    return true;
}

// Of two reads, the one that a later write is less likely to be ordered after stays.
static inline void note_read(Landmarks marks, Cell *cell, Stamp stamp) {
    const Stamp kept = cell->read;
    if (kept.time < marks.horizon ||
        (kept.time >= marks.stint &&
         (kept.time < marks.barrier || kept.thread / WARP_SIZE == stamp.thread / WARP_SIZE)))
        cell->read = stamp;
}

// Records the lanes' accesses to whole words for as long as each is plainly in order, which is
// nearly always to the end. Returns the lanes that are left. `writes` is a constant in each copy.
__attribute__((always_inline)) static inline LaneMask
note_plain_words(Landmarks marks, const History *history, const Access *access, Stamp stamp,
                 LaneMask rest, bool writes) {
    const uint64_t start = access->start;
    const uint32_t first_thread = stamp.thread;
    for (; rest != 0; rest &= rest - 1) {
        const uint32_t lane = lanes_first(rest);
        Cell *cell = history_word(history, start + access->offsets[lane]);
        stamp.thread = first_thread + lane;
        if (!cell || !order_is_plain(marks, cell->write, stamp.thread) ||
            (writes && !order_is_plain(marks, cell->read, stamp.thread)))
            break;
        if (writes)
            cell->write = stamp;
        else
            note_read(marks, cell, stamp);
    }
    return rest;
}

// Returns whether it, or an earlier lane, has reported a race.
G_GNUC_NO_INLINE static bool check_lane(RaceCheck *check, History *history, const Touch *touch,
                                        bool reported) {
    const Access *access = touch->access;
    const Landmarks marks = order_landmarks(check->order);
    uint32_t count = 0;
    Cell *cell =
        history_cells(history, access->start + access->offsets[touch->lane], access->size, &count);
    for (; count-- > 0; cell++) {
        if (!reported && !order_is_plain(marks, cell->write, touch->stamp.thread))
            reported = examine(check, touch, cell->write, ACCESS_WRITE);
        if (access->kind == ACCESS_READ) {
            note_read(marks, cell, touch->stamp);
            continue;
        }
        if (!reported && !order_is_plain(marks, cell->read, touch->stamp.thread))
            reported = examine(check, touch, cell->read, ACCESS_READ);
        cell->write = touch->stamp;
    }
    return reported;
}

static void check_lanes(RaceCheck *check, History *history, const Access *access, Stamp stamp,
                        LaneMask rest) {
    const Landmarks marks = order_landmarks(check->order);
    if (access->size == 1U << WORD_SIZE_BITS)
        rest = access->kind == ACCESS_READ
                   ? note_plain_words(marks, history, access, stamp, rest, false)
                   : note_plain_words(marks, history, access, stamp, rest, true);
    bool reported = false;
    FOR_ACTIVE_LANES(lane, rest) {
        Touch touch = {access, lane, stamp};
        touch.stamp.thread += lane;
        reported = check_lane(check, history, &touch, reported);
    }
}

static void drop_deferred_if_ordered(const Ordering *order, History *history) {
    if (history->deferred_count > 0 &&
        history->deferred[0].stamp.time < order->current.block->barrier)
        history->deferred_count = 0;
}

static void settle_deferred(const Ordering *order, History *history) {
    drop_deferred_if_ordered(order, history);
    for (const DeferredRead *read = history->deferred; history->deferred_count > 0;
         history->deferred_count--, read++) {
        FOR_ACTIVE_LANES(lane, read->lanes) {
            Stamp stamp = read->stamp;
            stamp.thread += lane;
            uint32_t count = 0;
            for (Cell *cell =
                     history_cells(history, read->start + read->offsets[lane], read->size, &count);
                 count-- > 0; cell++)
                note_read(order_landmarks(order), cell, stamp);
        }
    }
}

static void defer(const Ordering *order, History *history, const Access *access, Stamp stamp) {
    drop_deferred_if_ordered(order, history);
    if (history->deferred_count == MAX_DEFERRED)
        settle_deferred(order, history);
    if (history->deferred_count == history->deferred_capacity) {
        history->deferred_capacity = MAX(2 * history->deferred_capacity, 16);
        history->deferred = g_renew(DeferredRead, history->deferred, history->deferred_capacity);
    }
    DeferredRead *read = &history->deferred[history->deferred_count++];
    memcpy(read->offsets, access->offsets, sizeof read->offsets);
    read->start = (uint32_t)access->start;
    read->size = access->size;
    read->lanes = access->lanes;
    read->stamp = stamp;
}

// A loop round atomicCAS starts with a plain read, as does a test before atomicMin.
static void watch_for_peeks(RaceCheck *check, const Access *access, uint32_t site) {
    if (access->kind == ACCESS_READ)
        check->recent[check->loads++ % RECENT_LOADS] =
            (RecentLoad){access->warp, access->region, access->start, access->end, site};
    if (access->kind != ACCESS_ATOMIC)
        return;
    sites_at(&check->sites, site)->swaps =
        access->warp->instruction->memory.operation >= ATOMIC_EXCHANGE;
    for (const RecentLoad *load = check->recent; load < check->recent + RECENT_LOADS; load++)
        if (load->warp == access->warp && load->region == access->region &&
            load->start < access->end && access->start < load->end)
            sites_at(&check->sites, load->site)->peeks = true;
}

// The lanes whose store changes nothing, as when Floyd-Warshall keeps a distance. No order matters.
static LaneMask lanes_storing_in_vain(const Access *access) {
    const Instruction *store = access->warp->instruction;
    const uint8_t *data = access->region->data + access->start;
    LaneMask lanes = 0;
    if (store->memory.elements > 1 || access->size < sizeof(uint32_t))
        return 0;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint8_t *old = data + access->offsets[lane];
        const uint64_t value = store->wide ? *(const uint64_t *)old : *(const uint32_t *)old;
        if (value == warp_read(access->warp, store->sources[0], store->wide, lane))
            lanes |= LANE_BITS[lane];
    }
    return lanes;
}

static void on_access(Listener *self, const Access *access) {
    RaceCheck *check = (RaceCheck *)self;
    Ordering *order = check->order;
    if (order->exhausted || access->is_builtin)
        return;
    if (access->warp->instruction->memory.order != ORDER_WEAK)
        order_note_strong(order, access);
    History *history = history_of(access->region);
    if (!history)
        return;
    const Stamp stamp = {order->now, (uint16_t)(access->warp->index * WARP_SIZE),
                         (uint16_t)sites_number(&check->sites, access->warp)};
    if (stamp.site == 0)
        order_exhaust(order);
    watch_for_peeks(check, access, stamp.site);

    if (access->kind == ACCESS_READ && access->region->kind == REGION_SHARED &&
        history->last_write < order->current.block->barrier) {
        defer(order, history, access, stamp);
        return;
    }
    if (access->kind != ACCESS_READ) {
        settle_deferred(order, history);
        history->last_write = order->now;
    }
    // A constant still counts, or zeroing memory that happens to be fresh would never race.
    const bool may_be_vain = access->kind == ACCESS_WRITE &&
                             access->region->kind != REGION_SHARED &&
                             !sites_at(&check->sites, stamp.site)->sets_flag;
    check_lanes(check, history, access, stamp,
                access->lanes & ~(may_be_vain ? lanes_storing_in_vain(access) : 0));
    if (history->bulk)
        bulk_check_access(check, history, access);
}

Check *race_check_new(void) {
    RaceCheck *check = g_new0(RaceCheck, 1);
    check->check.listener = (Listener){
        .region_ending = on_region_ending, .transfer = bulk_on_transfer, .access = on_access};
    check->order = order_new();
    sites_init(&check->sites);
    device_listen(&check->order->listener);
    return &check->check;
}
