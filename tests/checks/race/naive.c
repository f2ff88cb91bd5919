#include "naive.h"

#include "random_kernel.h"
#include "sim/core/block.h"
#include "sim/core/worker_context.h"

enum { ALL_THREADS = BLOCKS * THREADS, SCOPES = 2 };

// `lenient` is what would be known if every read of a flag were an acquire.
typedef struct {
    uint32_t strict[ALL_THREADS];
    uint32_t lenient[ALL_THREADS];
} NaiveClock;

typedef struct {
    NaiveClock known;
    NaiveClock acquirable[SCOPES];
    NaiveClock releasable[SCOPES];
} NaiveThread;

typedef struct {
    NaiveClock to_device;
    NaiveClock to_block[BLOCKS];
} NaiveFlag;

typedef struct {
    const Region *region; // NULL in shared memory
    uint64_t offset;
    uint32_t thread;
    uint32_t time;
    MemoryOperand memory;
    NaiveVerdict verdict;
} NaiveAccess;

typedef struct {
    Listener listener;
    NaiveThread threads[ALL_THREADS];
    NaiveThread arrived[H100_BARRIERS];
    NaiveFlag flags[FLAGS];
    GArray *accesses;
} Naive;

static void join(NaiveClock *clock, const NaiveClock *other) {
    for (uint32_t i = 0; i < ALL_THREADS; i++) {
        clock->strict[i] = MAX(clock->strict[i], other->strict[i]);
        clock->lenient[i] = MAX(clock->lenient[i], other->lenient[i]);
    }
}

static void join_threads(NaiveThread *thread, const NaiveThread *other) {
    join(&thread->known, &other->known);
    for (uint32_t scope = 0; scope < SCOPES; scope++) {
        join(&thread->acquirable[scope], &other->acquirable[scope]);
        join(&thread->releasable[scope], &other->releasable[scope]);
    }
}

static uint32_t thread_of(const Warp *warp, uint32_t lane) {
    return (uint32_t)warp->block->rank * THREADS + warp->index * WARP_SIZE + lane;
}

static void bring(Naive *naive, NaiveThread *meeting, const Warp *warp, LaneMask lanes) {
    FOR_ACTIVE_LANES(lane, lanes)
        join_threads(meeting, &naive->threads[thread_of(warp, lane)]);
}

static void take(Naive *naive, const NaiveThread *meeting, const Warp *warp, LaneMask lanes) {
    FOR_ACTIVE_LANES(lane, lanes)
        join_threads(&naive->threads[thread_of(warp, lane)], meeting);
}

static void on_warp_synced(Listener *self, Warp *warp, LaneMask lanes) {
    NaiveThread meeting = {0};
    bring((Naive *)self, &meeting, warp, lanes);
    take((Naive *)self, &meeting, warp, lanes);
}

static void on_barrier_arrived(Listener *self, Warp *warp, LaneMask lanes, uint32_t number) {
    bring((Naive *)self, &((Naive *)self)->arrived[number], warp, lanes);
}

static void on_barrier(Listener *self, Block *block, uint32_t number) {
    Naive *naive = (Naive *)self;
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        bring(naive, &naive->arrived[number], warp, warp->at_barrier[number]);
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        take(naive, &naive->arrived[number], warp, warp->at_barrier[number]);
    naive->arrived[number] = (NaiveThread){0};
}

static void on_fence(Listener *self, Warp *warp, LaneMask lanes) {
    const uint32_t widest = warp->instruction->memory.scope;
    FOR_ACTIVE_LANES(lane, lanes) {
        NaiveThread *thread = &((Naive *)self)->threads[thread_of(warp, lane)];
        for (uint32_t scope = 0; scope <= widest; scope++)
            join(&thread->known, &thread->acquirable[scope]);
        for (uint32_t scope = 0; scope <= widest; scope++)
            thread->releasable[scope] = thread->known;
    }
}

static void pick_up(NaiveThread *thread, const NaiveClock *released, uint32_t scope,
                    bool acquires) {
    join(acquires ? &thread->known : &thread->acquirable[scope], released);
    for (uint32_t i = 0; i < ALL_THREADS; i++)
        thread->known.lenient[i] = MAX(thread->known.lenient[i], released->lenient[i]);
}

static void use_flag(NaiveFlag *flag, NaiveThread *thread, const Instruction *instruction,
                     uint64_t block) {
    const MemoryOperand *memory = &instruction->memory;
    const bool is_wide = memory->scope == SCOPE_DEVICE;
    if (memory->kind == ACCESS_READ || g_str_has_prefix(instruction->ptx->opcode, "atom")) {
        pick_up(thread, &flag->to_block[block], SCOPE_BLOCK, memory->order == ORDER_ACQUIRE);
        if (is_wide)
            pick_up(thread, &flag->to_device, SCOPE_DEVICE, memory->order == ORDER_ACQUIRE);
    }
    if (memory->kind == ACCESS_WRITE)
        *flag = (NaiveFlag){0};
    if (memory->kind == ACCESS_READ)
        return;
    const bool releases = memory->order == ORDER_RELEASE;
    join(&flag->to_block[block], releases ? &thread->known : &thread->releasable[SCOPE_BLOCK]);
    if (is_wide)
        join(&flag->to_device, releases ? &thread->known : &thread->releasable[SCOPE_DEVICE]);
}

static bool conflict(const NaiveAccess *a, const NaiveAccess *b) {
    const bool in_one_block = a->thread / THREADS == b->thread / THREADS;
    if (a->region != b->region || a->offset != b->offset || (!a->region && !in_one_block))
        return false;
    if (a->memory.kind == ACCESS_ATOMIC && b->memory.kind == ACCESS_ATOMIC)
        return !in_one_block && (a->memory.scope == SCOPE_BLOCK || b->memory.scope == SCOPE_BLOCK);
    return a->memory.kind != ACCESS_READ || b->memory.kind != ACCESS_READ;
}

static void use_variable(Naive *naive, NaiveAccess access) {
    NaiveClock *known = &naive->threads[access.thread].known;
    access.time = known->lenient[access.thread] = ++known->strict[access.thread];
    for (guint i = 0; i < naive->accesses->len; i++) {
        const NaiveAccess *earlier = &g_array_index(naive->accesses, NaiveAccess, i);
        if (conflict(earlier, &access) && earlier->time > known->strict[earlier->thread])
            access.verdict =
                MAX(access.verdict,
                    earlier->time > known->lenient[earlier->thread] ? RACE : ONLY_ACQUIRE_MISSING);
    }
    g_array_append_val(naive->accesses, access);
}

// The kernel's regions are told apart by their sizes.
static void on_access(Listener *self, const Access *access) {
    Naive *naive = (Naive *)self;
    const Region *region = access->region;
    const Instruction *instruction = access->warp->instruction;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint32_t thread = thread_of(access->warp, lane);
        const uint64_t offset = access->start + access->offsets[lane];
        if (region->size == FLAGS * sizeof(uint32_t))
            use_flag(&naive->flags[offset / sizeof(uint32_t)], &naive->threads[thread], instruction,
                     access->warp->block->rank);
        else if (region->size == VARIABLE_BYTES)
            use_variable(naive, (NaiveAccess){region->kind == REGION_SHARED ? NULL : region, offset,
                                              thread, .memory = instruction->memory});
    }
}

static void on_grid_started(Listener *self, Grid *grid G_GNUC_UNUSED) {
    Naive *naive = (Naive *)self;
    memset(naive->threads, 0, sizeof naive->threads);
    memset(naive->flags, 0, sizeof naive->flags);
    g_array_set_size(naive->accesses, 0);
}

Listener *naive_attach(void) {
    Naive *naive = g_new0(Naive, 1);
    naive->listener = (Listener){.grid_started = on_grid_started,
                                 .barrier = on_barrier,
                                 .warp_synced = on_warp_synced,
                                 .fence = on_fence,
                                 .barrier_arrived = on_barrier_arrived,
                                 .access = on_access};
    naive->accesses = g_array_new(false, false, sizeof(NaiveAccess));
    listener_register(&naive->listener);
    return &naive->listener;
}

NaiveVerdict naive_verdict(const Listener *naive, const Region *region) {
    const GArray *accesses = ((const Naive *)naive)->accesses;
    NaiveVerdict worst = NO_RACE;
    for (guint i = 0; i < accesses->len; i++)
        if (g_array_index(accesses, NaiveAccess, i).region == region)
            worst = MAX(worst, g_array_index(accesses, NaiveAccess, i).verdict);
    return worst;
}
