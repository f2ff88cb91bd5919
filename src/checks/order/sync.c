#include "checks/order/sync.h"

#include "checks/order/thread_clocks.h"

// Each release costs about 200 bytes for as long as its task may race.
enum { MAX_RELEASES = 2 << 20 };

// What has been released at one address, to the device or to one block.
typedef struct {
    Knowledge released;
    Knowledge arrived; // at an mbarrier, in the phase that is under way
    // In a block's, when it was last added to. In the device's, when it was last overwritten.
    Tick time;
    bool was_awaited;
} Releases;

static void releases_free(void *data) {
    Releases *releases = data;
    knowledge_clear(&releases->released);
    knowledge_clear(&releases->arrived);
    g_free(releases);
}

// Each block has its own shared memory, so an address is known by where the simulator keeps it.
static void *key_of(const Access *access, uint32_t lane) {
    return access->region->data + access->start + access->offsets[lane];
}

static Releases *find(GHashTable *table, void *key) {
    return table ? g_hash_table_lookup(table, key) : NULL;
}

static Releases *find_or_add(GHashTable **table, void *key) {
    if (!*table)
        *table = g_hash_table_new_full(NULL, NULL, NULL, releases_free);
    Releases *releases = find(*table, key);
    if (!releases)
        g_hash_table_insert(*table, key, releases = g_new0(Releases, 1));
    return releases;
}

// Another block may have overwritten the address since this block released to it.
static Releases *find_in_block(const Ordering *order, const Releases *of_device, void *key) {
    Releases *releases = find(block_releases_if_any(order->current.block), key);
    if (releases && of_device && releases->time < of_device->time)
        knowledge_clear(&releases->released);
    return releases;
}

static bool is_shared(const Access *access) {
    return access->region->address - SHARED_WINDOW < WINDOW_SIZE;
}

static LaneMask lanes_at(const Access *access, LaneMask lanes, uint32_t lane) {
    LaneMask same = 0;
    FOR_ACTIVE_LANES(other, lanes)
        same |= access->offsets[other] == access->offsets[lane] ? LANE_BITS[other] : 0;
    return same;
}

// `scope` is that of the acquire which it takes to know this.
static void pick_up(Ordering *order, const Access *access, LaneMask lanes, Knowledge released,
                    MemoryScope scope) {
    const bool acquires = is_acquire(access->warp->instruction->memory.order);
    while (lanes != 0 && released.acquired) {
        LaneClocks *clocks = lane_clocks_own(order->current.block, access->warp, lanes);
        clock_join(acquires ? &clocks->known.acquired : &clocks->acquirable[scope],
                   released.acquired);
        clock_join(&clocks->known.unacquired, released.unacquired);
        lanes &= ~clocks->lanes;
        order->synchronised = true;
    }
}

bool sync_was_awaited(const Ordering *order, const Access *access, uint32_t lane) {
    const Releases *releases = find(order->releases, key_of(access, lane));
    return releases && releases->was_awaited;
}

void sync_read(Ordering *order, const Access *access, LaneMask lanes, bool waits) {
    while (lanes != 0) {
        const uint32_t first = lanes_first(lanes);
        const LaneMask together = lanes_at(access, lanes, first);
        Releases *of_device = find(order->releases, key_of(access, first));
        if (of_device && waits)
            of_device->was_awaited = true;
        const Releases *of_block = find_in_block(order, of_device, key_of(access, first));
        if (of_block)
            pick_up(order, access, together, of_block->released, SCOPE_BLOCK);
        if (of_device && access->warp->instruction->memory.scope == SCOPE_DEVICE)
            pick_up(order, access, together, of_device->released, SCOPE_DEVICE);
        lanes &= ~together;
    }
}

static void overwrite(Ordering *order, void *key) {
    Releases *of_device = find(order->releases, key);
    if (of_device) {
        order->release_count -= of_device->released.acquired && order->release_count > 0;
        knowledge_clear(&of_device->released);
        of_device->time = order_tick(order);
    }
    if (block_releases_if_any(order->current.block))
        g_hash_table_remove(block_releases_if_any(order->current.block), key);
}

void sync_overwrite(Ordering *order, const Access *access) {
    FOR_ACTIVE_LANES(lane, access->lanes)
        overwrite(order, key_of(access, lane));
}

// What one lane's write releases to a scope. The caller clears it.
static Knowledge released_by(Ordering *order, const Warp *warp, uint32_t lane, MemoryScope scope) {
    Knowledge knowledge = {0};
    if (is_release(warp->instruction->memory.order))
        lanes_tell(order->current.block, warp, LANE_BITS[lane], order_tick(order), &knowledge);
    else
        lane_tell_fenced(order->current.block, warp, lane, scope, &knowledge);
    return knowledge;
}

static void add_release(Knowledge *to, Knowledge released) {
    knowledge_join(to, released);
    knowledge_clear(&released);
}

static bool release(Ordering *order, const Access *access, uint32_t lane) {
    const Warp *warp = access->warp;
    const MemoryOperand *memory = &warp->instruction->memory;
    const Knowledge to_block = released_by(order, warp, lane, SCOPE_BLOCK);
    if (!to_block.acquired)
        return false;

    void *key = key_of(access, lane);
    Releases *of_device = is_shared(access) ? NULL : find_or_add(&order->releases, key);
    Releases *of_block = find_in_block(order, of_device, key);
    if (!of_block)
        of_block = find_or_add(block_releases(order->current.block, warp), key);
    of_block->time = order->now;
    add_release(memory->operation == ATOMIC_BARRIER ? &of_block->arrived : &of_block->released,
                to_block);
    if (!of_device || memory->scope != SCOPE_DEVICE)
        return true;
    const VectorClock *before = of_device->released.acquired;
    add_release(&of_device->released, released_by(order, warp, lane, SCOPE_DEVICE));
    const bool shares_leaf = lane > 0 && lanes_have(access->pattern->duplicate_lanes, lane - 1);
    if (of_device->released.acquired != before && !shares_leaf &&
        ++order->release_count == MAX_RELEASES)
        order_exhaust(order);
    return true;
}

bool sync_write(Ordering *order, const Access *access, LaneMask lanes) {
    bool released = false;
    FOR_ACTIVE_LANES(lane, lanes) {
        if (access->kind == ACCESS_WRITE)
            overwrite(order, key_of(access, lane));
        released |= release(order, access, lane);
    }
    return released;
}

void sync_complete_phase(Ordering *order, const Access *access, uint32_t lane) {
    Releases *barrier = find(block_releases_if_any(order->current.block), key_of(access, lane));
    if (barrier) {
        knowledge_join(&barrier->released, barrier->arrived);
        knowledge_clear(&barrier->arrived);
    }
}
