#include "checks/race/overflow.h"

// Each write searches its page's list, so a list is bounded.
enum { FIRST_CAPACITY = 8, MOST_TEMPORARY_ENTRIES = 1024, MOST_ENTRIES = 8192, LISTED_SITES = 4 };

struct Overflow {
    uint32_t count;
    uint32_t capacity;
    // When it was last found to be mostly in use and unable to grow; 0 if it has room. It is not
    // searched for dead entries again until the next grid.
    Tick full_since;
    // The sites that its entries have had. The count goes past the array once there are too many.
    uint16_t sites[LISTED_SITES];
    uint32_t site_count;
    OverflowEntry entries[];
};

static int32_t start_of(const OverflowEntry *entry, uint32_t lane) {
    return entry->origin + (entry->is_broadcast ? 0 : (int32_t)(lane << entry->size_bits));
}

// The entry's lanes that start at or after `first`, and before `end`.
static LaneMask lanes_starting_in(const OverflowEntry *entry, int32_t first, int32_t end) {
    if (entry->is_broadcast)
        return entry->origin >= first && entry->origin < end ? entry->lanes : 0;
    const int32_t rounding = (1 << entry->size_bits) - 1 - entry->origin;
    const int32_t low = CLAMP((first + rounding) >> entry->size_bits, 0, WARP_SIZE);
    const int32_t high = CLAMP((end + rounding) >> entry->size_bits, low, WARP_SIZE);
    return entry->lanes & (LaneMask)((UINT64_C(1) << high) - (UINT64_C(1) << low));
}

static LaneMask lanes_inside(const OverflowEntry *entry, int32_t start, int32_t end) {
    return lanes_starting_in(entry, start, end - (1 << entry->size_bits) + 1);
}

static LaneMask lanes_touching(const OverflowEntry *entry, int32_t start, int32_t end) {
    return lanes_starting_in(entry, start - (1 << entry->size_bits) + 1, end);
}

static Epoch epoch_of(const OverflowEntry *entry, uint32_t lane) {
    Epoch epoch = entry->epoch;
    epoch.thread += lane;
    return epoch;
}

static bool is_dead(const OverflowEntry *entry, const Ordering *order) {
    return entry->lanes == 0 || entry->epoch.time < order->retired ||
           (entry->is_temporary && entry->epoch.time < order->current.block->barrier);
}

static void drop_dead_entries(Overflow *list, const Ordering *order) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (!is_dead(&list->entries[i], order))
            list->entries[kept++] = list->entries[i];
    list->count = kept;
}

// An access is not needed once another of its kind, to the same bytes, has followed it.
static void drop_lanes_before(Overflow *list, const OverflowEntry *later, const Ordering *order) {
    FOR_ACTIVE_LANES(lane,
                     later->is_broadcast ? LANE_BITS[lanes_first(later->lanes)] : later->lanes) {
        const int32_t start = start_of(later, lane);
        for (OverflowEntry *entry = list->entries; entry < list->entries + list->count; entry++) {
            FOR_ACTIVE_LANES(other, lanes_inside(entry, start, start + (1 << later->size_bits))) {
                if (order_relate(order, epoch_of(entry, other), later->epoch.thread + lane) !=
                    ORDERED)
                    break;
                entry->lanes &= ~LANE_BITS[other];
            }
        }
    }
}

static void resize(Overflow **list, uint32_t capacity, int64_t *budget) {
    const Overflow old = *list ? **list : (Overflow){0};
    *list = g_realloc(*list, sizeof(Overflow) + capacity * sizeof(OverflowEntry));
    **list = old;
    (*list)->capacity = capacity;
    (*list)->full_since = 0;
    *budget -= capacity - old.capacity;
}

static void make_room(Overflow **list, const OverflowEntry *entry, const Ordering *order,
                      int64_t *budget) {
    Overflow *full = *list;
    const BlockOrder *block = order->current.block;
    if (full->full_since >= (entry->is_temporary ? block->barrier : block->grid->start))
        return;
    drop_dead_entries(full, order);
    // The clocks are those of the present, so they say nothing of an access that was put off.
    if (!entry->is_temporary && entry->epoch.time == order->now) {
        drop_lanes_before(full, entry, order);
        drop_dead_entries(full, order);
    }
    if (full->count <= full->capacity / 2)
        return;
    if (*budget > 0 &&
        full->capacity < (entry->is_temporary ? MOST_TEMPORARY_ENTRIES : MOST_ENTRIES))
        resize(list, 2 * full->capacity, budget);
    else
        full->full_since = order->now;
}

// A thread that polls reads the same bytes again and again.
static bool is_repeated_by(const OverflowEntry *entry, const OverflowEntry *later,
                           const Ordering *order) {
    return entry->epoch.time >= order->current.start &&
           entry->epoch.thread == later->epoch.thread && entry->epoch.site == later->epoch.site &&
           entry->lanes == later->lanes && entry->origin == later->origin &&
           entry->is_broadcast == later->is_broadcast;
}

static void note_site(Overflow *list, uint16_t site) {
    for (uint32_t i = 0; i < MIN(list->site_count, LISTED_SITES); i++)
        if (list->sites[i] == site)
            return;
    if (list->site_count < LISTED_SITES)
        list->sites[list->site_count] = site;
    list->site_count = MIN(list->site_count, LISTED_SITES) + 1;
}

static bool is_wanted(const Overflow *list, EpochVisitor *visitor) {
    bool wanted = !visitor->wants || list->site_count > LISTED_SITES;
    for (uint32_t i = 0; !wanted && i < list->site_count; i++)
        wanted = visitor->wants(visitor, list->sites[i]);
    return wanted;
}

void overflow_add(Overflow **list, OverflowEntry entry, const Ordering *order, int64_t *budget) {
    if (!*list && *budget <= 0)
        return;
    if (!*list)
        resize(list, FIRST_CAPACITY, budget);
    if ((*list)->count > 0 && is_repeated_by(&(*list)->entries[(*list)->count - 1], &entry, order))
        (*list)->count--;
    if ((*list)->count == (*list)->capacity)
        make_room(list, &entry, order, budget);
    note_site(*list, entry.epoch.site);
    if ((*list)->count < (*list)->capacity)
        (*list)->entries[(*list)->count++] = entry;
}

void overflow_free(Overflow **list, int64_t *budget) {
    *budget += *list ? (*list)->capacity : 0;
    g_clear_pointer(list, g_free);
}

void overflow_overwrite(Overflow **list, PageRun run, const Ordering *order, int64_t *budget) {
    const int32_t start = (int32_t)(run.start % PAGE_BYTES);
    const int32_t end = start + (int32_t)(run.count << run.size_bits);
    Overflow *all = *list;
    for (OverflowEntry *entry = all->entries; entry < all->entries + all->count; entry++)
        entry->lanes &= ~lanes_inside(entry, start, end);
    drop_dead_entries(all, order);
    if (all->count <= all->capacity / 2)
        all->full_since = 0;
    if (all->count == 0)
        overflow_free(list, budget);
}

bool overflow_visit(const Overflow *list, PageRun run, OrderBounds bounds, uint32_t warp,
                    EpochVisitor *visitor) {
    const int32_t start = (int32_t)(run.start % PAGE_BYTES);
    const int32_t end = start + (int32_t)(run.count << run.size_bits);
    if (!is_wanted(list, visitor))
        return false;
    for (const OverflowEntry *entry = list->entries; entry < list->entries + list->count; entry++) {
        const LaneMask touching = lanes_touching(entry, start, end);
        if (touching == 0 || order_is_trivial(bounds, entry->epoch, UINT32_MAX))
            continue;
        if (visitor->wants && !visitor->wants(visitor, entry->epoch.site)) {
            if (!is_wanted(list, visitor))
                return false;
            continue;
        }
        FOR_ACTIVE_LANES(other, touching) {
            const Epoch earlier = epoch_of(entry, other);
            const int32_t first = MAX(start_of(entry, other), start) - start;
            const int32_t last =
                MIN(start_of(entry, other) + (1 << entry->size_bits), end) - 1 - start;
            for (int32_t i = first >> run.size_bits; i <= last >> run.size_bits; i++)
                if (!order_is_trivial(bounds, earlier, warp * WARP_SIZE + run.lane + i) &&
                    visitor->visit(visitor, run.lane + i, earlier))
                    return true;
        }
    }
    return false;
}
