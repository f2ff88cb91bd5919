#include "checks/order/thread_clocks.h"

struct BlockClocks {
    GHashTable *releases;
    LaneClocks arrived[H100_BARRIERS]; // what has been brought to each barrier
    uint32_t warp_count;
    // For each warp, an array of LaneClocks that has every lane once; or NULL while all are empty.
    GPtrArray *warps[];
};

static void clocks_clear(LaneClocks *clocks) {
    knowledge_clear(&clocks->known);
    for (MemoryScope scope = 0; scope <= SCOPE_DEVICE; scope++) {
        clock_clear(&clocks->acquirable[scope]);
        knowledge_clear(&clocks->releasable[scope]);
        clocks->fenced[scope] = 0;
    }
}

static void clocks_free(void *clocks) {
    clocks_clear(clocks);
    g_free(clocks);
}

// This leaves `fenced` out, as it means something else for each lane.
static void clocks_join(LaneClocks *clocks, const LaneClocks *other) {
    knowledge_join(&clocks->known, other->known);
    for (MemoryScope scope = 0; scope <= SCOPE_DEVICE; scope++) {
        clock_join(&clocks->acquirable[scope], other->acquirable[scope]);
        knowledge_join(&clocks->releasable[scope], other->releasable[scope]);
    }
}

void block_clocks_free(BlockClocks *clocks) {
    g_clear_pointer(&clocks->releases, g_hash_table_unref);
    for (uint32_t i = 0; i < H100_BARRIERS; i++)
        clocks_clear(&clocks->arrived[i]);
    for (uint32_t i = 0; i < clocks->warp_count; i++)
        g_clear_pointer(&clocks->warps[i], g_ptr_array_unref);
    g_free(clocks);
}

static BlockClocks *clocks_of(BlockOrder *block, const Warp *warp) {
    const uint32_t count = warp->block->warp_count;
    if (!block->clocks) {
        block->clocks = g_malloc0(sizeof(BlockClocks) + count * sizeof(GPtrArray *));
        block->clocks->warp_count = count;
    }
    return block->clocks;
}

GHashTable **block_releases(BlockOrder *block, const Warp *warp) {
    return &clocks_of(block, warp)->releases;
}

GHashTable *block_releases_if_any(const BlockOrder *block) {
    return block->clocks ? block->clocks->releases : NULL;
}

// Groups of lanes

static GPtrArray *groups_of(const BlockOrder *block, uint32_t warp) {
    return block->clocks ? block->clocks->warps[warp] : NULL;
}

static LaneClocks *add_group(GPtrArray *groups, LaneMask lanes, const LaneClocks *like) {
    LaneClocks *group = g_new0(LaneClocks, 1);
    group->lanes = lanes;
    if (like)
        clocks_join(group, like);
    g_ptr_array_add(groups, group);
    return group;
}

static GPtrArray *make_groups(BlockOrder *block, const Warp *warp) {
    GPtrArray **groups = &clocks_of(block, warp)->warps[warp->index];
    if (!*groups) {
        *groups = g_ptr_array_new_with_free_func(clocks_free);
        add_group(*groups, ALL_LANES, NULL);
    }
    return *groups;
}

static LaneClocks *group_with(const GPtrArray *groups, uint32_t lane) {
    LaneClocks **group = (LaneClocks **)groups->pdata;
    while (!lanes_have((*group)->lanes, lane))
        group++;
    return *group;
}

const LaneClocks *lane_clocks(const BlockOrder *block, uint32_t warp, uint32_t lane) {
    const GPtrArray *groups = groups_of(block, warp);
    return groups ? group_with(groups, lane) : NULL;
}

LaneClocks *lane_clocks_own(BlockOrder *block, const Warp *warp, LaneMask lanes) {
    GPtrArray *groups = make_groups(block, warp);
    LaneClocks *group = group_with(groups, lanes_first(lanes));
    if ((group->lanes & ~lanes) == 0)
        return group;
    LaneClocks *part = add_group(groups, group->lanes & lanes, group);
    for (MemoryScope scope = 0; scope <= SCOPE_DEVICE; scope++)
        part->fenced[scope] = group->fenced[scope];
    group->lanes &= ~lanes;
    return part;
}

static void set_clocks(BlockOrder *block, const Warp *warp, LaneMask lanes,
                       const LaneClocks *like) {
    GPtrArray *groups = make_groups(block, warp);
    for (guint i = groups->len; i-- > 0;)
        if ((((LaneClocks *)groups->pdata[i])->lanes &= ~lanes) == 0)
            g_ptr_array_remove_index_fast(groups, i);
    add_group(groups, lanes, like);
}

// What lanes know without a clock

static void add_own_accesses(VectorClock **clock, const BlockOrder *block, uint32_t warp,
                             LaneMask lanes, Tick time) {
    Tick times[WARP_SIZE];
    FOR_LANES(index)
        times[index] = time & lanes_select(lanes == ALL_LANES ? LANE_BITS[warp] : lanes, index);
    clock_join_times(
        clock, lanes == ALL_LANES ? key_of_block(block->serial) : key_of_warp(block->serial, warp),
        times);
}

// What the parent grid, __syncthreads and __syncwarp have put before these lanes.
static void add_inherited(Knowledge *knowledge, const BlockOrder *block, uint32_t warp,
                          LaneMask lanes) {
    const WarpOrder *order = &block->warps[warp];
    Tick times[WARP_SIZE];
    FOR_LANES(index)
        times[index] = block->barrier;
    times[warp] = MAX(block->barrier, order->synced);
    knowledge_join(knowledge, block->grid->from_parent);
    clock_join_times(&knowledge->acquired, key_of_block(block->serial), times);
    FOR_ACTIVE_LANES(lane, order->pairs ? lanes : 0)
        clock_join_times(&knowledge->acquired, key_of_warp(block->serial, warp),
                         order->pairs[lane]);
}

static void add_known(Knowledge *knowledge, const LaneClocks *clocks) {
    knowledge_join(knowledge, clocks->known);
    for (MemoryScope scope = 0; scope <= SCOPE_DEVICE; scope++)
        clock_join(&knowledge->unacquired, clocks->acquirable[scope]);
}

void lanes_tell(const BlockOrder *block, const Warp *warp, LaneMask lanes, Tick now,
                Knowledge *knowledge) {
    const GPtrArray *groups = groups_of(block, warp->index);
    for (guint i = 0; groups && i < groups->len; i++)
        if (((const LaneClocks *)groups->pdata[i])->lanes & lanes)
            add_known(knowledge, groups->pdata[i]);
    add_inherited(knowledge, block, warp->index, lanes);
    add_own_accesses(&knowledge->acquired, block, warp->index, lanes, now);
}

// Fences

void lane_tell_fenced(const BlockOrder *block, const Warp *warp, uint32_t lane, MemoryScope scope,
                      Knowledge *knowledge) {
    const LaneClocks *clocks = lane_clocks(block, warp->index, lane);
    if (!clocks)
        return;
    knowledge_join(knowledge, clocks->releasable[scope]);
    add_own_accesses(&knowledge->acquired, block, warp->index, LANE_BITS[lane],
                     clocks->fenced[scope]);
}

void lanes_fence(BlockOrder *block, const Warp *warp, LaneMask lanes, MemoryOperand fence,
                 Tick now) {
    // After a __syncwarp of some lanes only, each has inherited something else.
    const bool one_by_one = block->warps[warp->index].pairs != NULL;
    while (lanes != 0) {
        LaneClocks *clocks =
            lane_clocks_own(block, warp, one_by_one ? LANE_BITS[lanes_first(lanes)] : lanes);
        lanes &= ~clocks->lanes;
        for (MemoryScope scope = 0; scope <= fence.scope && fence.order != ORDER_RELEASE; scope++) {
            clock_join(&clocks->known.acquired, clocks->acquirable[scope]);
            clock_clear(&clocks->acquirable[scope]);
        }
        if (fence.order == ORDER_ACQUIRE)
            continue;
        Knowledge all = {0};
        add_known(&all, clocks);
        add_inherited(&all, block, warp->index, clocks->lanes);
        for (MemoryScope scope = 0; scope <= fence.scope; scope++) {
            knowledge_join(&clocks->releasable[scope], all);
            clocks->fenced[scope] = now;
        }
        knowledge_clear(&all);
    }
}

// Barriers

// A fence counts for whoever its thread meets later. So every thread may fence, and one of them set
// the flag after a barrier; or one may read the flag, and all fence after a barrier.
static void bring(LaneClocks *meeting, const BlockOrder *block, uint32_t warp, LaneMask lanes) {
    const GPtrArray *groups = groups_of(block, warp);
    for (guint i = 0; groups && i < groups->len; i++) {
        const LaneClocks *group = groups->pdata[i];
        if ((group->lanes & lanes) == 0)
            continue;
        clocks_join(meeting, group);
        for (MemoryScope scope = 0; scope <= SCOPE_DEVICE; scope++)
            add_own_accesses(&meeting->releasable[scope].acquired, block, warp,
                             group->lanes & lanes, group->fenced[scope]);
    }
}

void lanes_meet(BlockOrder *block, const Warp *warp, LaneMask lanes) {
    if (!groups_of(block, warp->index))
        return;
    LaneClocks meeting = {0};
    bring(&meeting, block, warp->index, lanes);
    set_clocks(block, warp, lanes, &meeting);
    clocks_clear(&meeting);
}

void block_meets(BlockOrder *block, const Block *threads) {
    if (!block->clocks)
        return;
    LaneClocks meeting = {0};
    for (uint32_t i = 0; i < threads->warp_count; i++)
        bring(&meeting, block, i, ALL_LANES);
    for (uint32_t i = 0; i < threads->warp_count; i++)
        set_clocks(block, &threads->warps[i], ALL_LANES, &meeting);
    clocks_clear(&meeting);
}

void lanes_arrive(BlockOrder *block, const Warp *warp, LaneMask lanes, uint32_t barrier, Tick now) {
    LaneClocks *meeting = &clocks_of(block, warp)->arrived[barrier];
    bring(meeting, block, warp->index, lanes);
    add_inherited(&meeting->known, block, warp->index, lanes);
    add_own_accesses(&meeting->known.acquired, block, warp->index, lanes, now);
}

void barrier_passed(BlockOrder *block, const Block *threads, uint32_t barrier) {
    LaneClocks *meeting = &block->clocks->arrived[barrier];
    for (const Warp *warp = threads->warps; warp < threads->warps + threads->warp_count; warp++)
        if (warp->at_barrier[barrier] != 0)
            set_clocks(block, warp, warp->at_barrier[barrier], meeting);
    clocks_clear(meeting);
}
