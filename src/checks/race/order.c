#include "checks/race/order.h"

#include "wire/report.h"

typedef struct {
    Tick start;
    uint64_t serial;
    StreamPoint end;
} PastTask;

void order_exhaust(Ordering *order) {
    if (!order->exhausted)
        wire_report_note(
            "The run was too large to follow, and its later races are not looked for.");
    order->exhausted = true;
}

static Tick tick(Ordering *order) {
    if (order->now == UINT32_MAX)
        order_exhaust(order);
    return order->now += !order->exhausted;
}

static void block_order_clear(void *data) {
    g_free(((BlockOrder *)data)->warps);
}

static void segment_clear(void *data) {
    const Segment *segment = data;
    if (segment->block)
        g_rc_box_release_full(segment->block, block_order_clear);
}

static void begin_segment(Ordering *order, BlockOrder *block) {
    order->current.start = tick(order);
    order->current.block = block;
    if (block)
        g_rc_box_acquire(block);
    g_array_append_val(order->segments, order->current);
}

// The last element that starts no later than `time`. A Segment and a PastTask both begin with that.
static const void *in_progress_at(GArray *array, Tick time) {
    const size_t size = g_array_get_element_size(array);
    guint low = 0;
    for (guint high = array->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        *(*(const Tick *)(array->data + middle * size) <= time ? &low : &high) = middle;
    }
    return array->data + low * size;
}

const Segment *order_segment(const Ordering *order, Tick time) {
    return in_progress_at(order->segments, time);
}

// Drops retired tasks and segments once they are half of their array, so each is moved few times.
static void forget_retired(Ordering *order, guint first_live) {
    order->retired = g_array_index(order->tasks, PastTask, first_live).start;
    if (first_live >= order->tasks->len / 2)
        g_array_remove_range(order->tasks, 0, first_live);
    const guint old_segments =
        (guint)(order_segment(order, order->retired) - (Segment *)order->segments->data);
    if (old_segments >= order->segments->len / 2)
        g_array_remove_range(order->segments, 0, old_segments);
}

static void on_task_started(Listener *self, const Task *task) {
    Ordering *order = (Ordering *)self;
    // What came before the last task comes before the next one in its stream too.
    if (order->stream != task->end.stream)
        order->first_concurrent = 0;
    order->stream = task->end.stream;
    order->current = (Segment){0};
    begin_segment(order, NULL);
    g_array_append_vals(order->tasks, &(PastTask){order->now, task->serial, task->end}, 1);

    const PastTask *tasks = (const PastTask *)order->tasks->data;
    const PastTask *unordered =
        &tasks[MAX(task->submitted_after + 1, order->first_concurrent) - tasks[0].serial];
    while (unordered->serial < task->serial && stream_follows(task->end.stream, unordered->end))
        unordered++;
    order->first_concurrent = unordered->serial;
    order->horizon = order->task_horizon = unordered->start;
    order->task_started = order->now;
    forget_retired(order, (guint)(task->retired + 1 - tasks[0].serial));
}

// When the grid was launched, if its parent may still be running; or else when it began.
static Tick start_of(const Ordering *order, const Grid *grid) {
    return GPOINTER_TO_UINT(shadow_get(&order->listener, &grid->shadows));
}

static BlockOrder *order_of_block(const Ordering *order, const Block *block) {
    return shadow_get(&order->listener, &block->shadows);
}

static void on_child_launched(Listener *self, const ChildLaunch *launch) {
    shadow_set(self, &launch->child->shadows, GUINT_TO_POINTER(tick((Ordering *)self)));
}

static void on_grid_started(Listener *self, Grid *grid) {
    if (grid->concurrent_parent == 0)
        shadow_set(self, &grid->shadows, GUINT_TO_POINTER(tick((Ordering *)self)));
}

static void on_block_started(Listener *self, Block *block) {
    BlockOrder *state = g_rc_box_new0(BlockOrder);
    state->grid_serial = block->grid->serial;
    state->index = block->index;
    state->size = block->grid->shape.block;
    state->barrier = tick((Ordering *)self);
    state->warps = g_new0(WarpOrder, block->warp_count);
    shadow_set(self, &block->shadows, state);
}

static void on_block_running(Listener *self, Block *block) {
    Ordering *order = (Ordering *)self;
    // A speculative worker is notified of no tasks, and has no use for its earlier blocks.
    if (order->tasks->len == 0)
        g_array_set_size(order->segments, 0);
    order->current.site = block->grid->host_site;
    begin_segment(order, order_of_block(order, block));
    const bool alone = order->task_horizon == order->task_started;
    order->horizon = alone ? start_of(order, block->grid) : order->task_horizon;
}

static void on_block_ending(Listener *self, Block *block) {
    BlockOrder *state = shadow_get(self, &block->shadows);
    bool released = false;
    for (WarpOrder *warp = state->warps; warp < state->warps + block->warp_count; warp++) {
        g_clear_pointer(&warp->pairs, g_free);
        released |= warp->released[RELEASED_TO_DEVICE] || warp->released[RELEASED_WITHOUT_FENCE];
    }
    if (!released)
        g_clear_pointer(&state->warps, g_free);
    g_rc_box_release_full(state, block_order_clear);
    shadow_set(self, &block->shadows, NULL);
}

// What any warp has acquired, the whole block has after a barrier.
static void on_barrier(Listener *self, Block *block, uint32_t number G_GNUC_UNUSED) {
    BlockOrder *state = shadow_get(self, &block->shadows);
    state->barrier = tick((Ordering *)self);
    for (uint32_t i = 0; i < block->warp_count; i++)
        state->acquired = MAX(state->acquired, state->warps[i].acquired);
}

static WarpOrder *order_of(const Ordering *order, const Warp *warp) {
    return &order_of_block(order, warp->block)->warps[warp->index];
}

static void on_warp_synced(Listener *self, Warp *warp, LaneMask lanes) {
    WarpOrder *state = order_of((Ordering *)self, warp);
    const Tick now = tick((Ordering *)self);
    if ((warp->alive & ~lanes) == 0) {
        state->synced = now;
        return;
    }
    if (!state->pairs)
        state->pairs = g_malloc0_n(WARP_SIZE, sizeof *state->pairs);
    Tick known[WARP_SIZE];
    FOR_LANES(other)
        known[other] = now & lanes_select(lanes, other);
    FOR_ACTIVE_LANES(lane, lanes)
        FOR_LANES(other)
            known[other] = MAX(known[other], state->pairs[lane][other]);
    FOR_ACTIVE_LANES(lane, lanes)
        FOR_LANES(other)
            state->pairs[lane][other] = known[other];
}

// A thread releases its own accesses, and those that the last barrier put before it.
static void release(Ordering *order, const Warp *warp, ReleaseScope scope) {
    BlockOrder *block = order_of_block(order, warp->block);
    order_of(order, warp)->released[scope] = tick(order);
    block->released[scope] = block->barrier;
}

static void on_fence(Listener *self, Warp *warp, LaneMask lanes G_GNUC_UNUSED) {
    release((Ordering *)self, warp, RELEASED_TO_BLOCK);
    if (warp->instruction->memory.scope == SCOPE_DEVICE)
        release((Ordering *)self, warp, RELEASED_TO_DEVICE);
}

void order_note_strong(Ordering *order, const Access *access) {
    const MemoryOperand *memory = &access->warp->instruction->memory;
    if (memory->order == ORDER_RELEASE || memory->order == ORDER_ACQUIRE_RELEASE)
        on_fence(&order->listener, access->warp, access->lanes);
    if (access->kind == ACCESS_ATOMIC && memory->operation >= ATOMIC_EXCHANGE)
        release(order, access->warp, RELEASED_WITHOUT_FENCE);
    if (access->kind != ACCESS_WRITE)
        order_of(order, access->warp)->acquired = tick(order);
}

static bool is_released(const BlockOrder *block, Epoch access, ReleaseScope scope) {
    return access.time < block->released[scope] ||
           (block->warps && access.time < block->warps[access.thread / WARP_SIZE].released[scope]);
}

static bool is_synced(const WarpOrder *warp, Epoch earlier, uint32_t lane) {
    const uint32_t other = earlier.thread % WARP_SIZE;
    return other == lane || earlier.time < warp->synced ||
           (warp->pairs && earlier.time < warp->pairs[lane][other]);
}

// By barriers and launches alone. The grids that one kernel launches are taken to be ordered among
// themselves.
static Relation relate_in_task(const Ordering *order, const BlockOrder *theirs, Epoch earlier,
                               const Warp *warp, uint32_t lane) {
    const Grid *grid = warp->block->grid;
    if (theirs->grid_serial != grid->serial)
        return theirs->grid_serial == grid->concurrent_parent &&
                       earlier.time >= start_of(order, grid)
                   ? CONCURRENT_WITH_PARENT
                   : ORDERED;
    if (theirs != order_of_block(order, warp->block))
        return CONCURRENT_IN_GRID;
    if (earlier.time < theirs->barrier)
        return ORDERED;
    if (earlier.thread / WARP_SIZE != warp->index)
        return CONCURRENT_IN_BLOCK;
    return is_synced(order_of(order, warp), earlier, lane) ? ORDERED : CONCURRENT_IN_WARP;
}

bool order_is_in_concurrent_task(const Ordering *order, Tick time) {
    return time >= order->task_horizon && time < order->task_started &&
           !stream_follows(order->stream,
                           ((const PastTask *)in_progress_at(order->tasks, time))->end);
}

Relation order_relate(const Ordering *order, Epoch earlier, bool was_atomic, const Warp *warp,
                      uint32_t lane) {
    if (earlier.time < order->task_started)
        return order_is_in_concurrent_task(order, earlier.time) ? CONCURRENT_IN_STREAMS : ORDERED;
    const BlockOrder *theirs = order_segment(order, earlier.time)->block;
    const BlockOrder *ours = order_of_block(order, warp->block);
    const Relation relation = relate_in_task(order, theirs, earlier, warp, lane);
    if (relation == ORDERED || MAX(ours->acquired, order_of(order, warp)->acquired) <= earlier.time)
        return relation;
    if (was_atomic ||
        is_released(theirs, earlier, theirs == ours ? RELEASED_TO_BLOCK : RELEASED_TO_DEVICE))
        return ORDERED;
    return is_released(theirs, earlier, RELEASED_WITHOUT_FENCE) ? CONCURRENT_WITHOUT_FENCE
                                                                : relation;
}

Ordering *order_new(void) {
    Ordering *order = g_new0(Ordering, 1);
    order->listener = (Listener){
        .task_started = on_task_started,
        .grid_started = on_grid_started,
        .child_launched = on_child_launched,
        .block_started = on_block_started,
        .block_running = on_block_running,
        .block_ending = on_block_ending,
        .barrier = on_barrier,
        .warp_synced = on_warp_synced,
        .fence = on_fence,
        .shadow_name = "race order",
    };
    order->segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    g_array_set_clear_func(order->segments, segment_clear);
    order->tasks = g_array_new(FALSE, FALSE, sizeof(PastTask));
    return order;
}
