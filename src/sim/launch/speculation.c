#include "sim/launch/speculation.h"

#include <setjmp.h>
#include <string.h>

#include "sim/core/block.h"
#include "sim/core/definedness.h"
#include "sim/core/device.h"

// The arena holds the logs, and costs nothing until it is used. Past ARENA_BATCH_LIMIT, no further
// block starts.
enum { ARENA_CAPACITY = 16 << 20, ARENA_BATCH_LIMIT = 1 << 19 };

typedef struct {
    Speculator speculator; // first, so that the worker's pointer to it leads here
    Listener listener;
    jmp_buf abort_point;
    Block *block; // of the running grid; may be NULL
    uint8_t *arena;
    size_t used;

    AccessLog log;
    const LogEntry **end; // of its entries
    Frame *last_frame;
} Speculation;

static Speculation *speculation_of(const WorkerContext *context) {
    return (Speculation *)context->speculator;
}

_Noreturn static void speculation_abort(void) {
    longjmp(speculation_of(worker)->abort_point, 1);
}

static void *copy_to_arena(const void *bytes, size_t size) {
    Speculation *speculation = speculation_of(worker);
    if (speculation->used + size > ARENA_CAPACITY)
        speculation_abort();
    void *copy = speculation->arena + speculation->used;
    speculation->used += round_up(size, _Alignof(Frame));
    return memcpy(copy, bytes, size);
}

static Frame *copy_frames(const Frame *frame) {
    Frame **last = &speculation_of(worker)->last_frame;
    if (*last && !(*last)->caller && !frame->caller)
        return *last;
    *last = copy_to_arena(frame, sizeof *frame);
    for (Frame *copy = *last; copy->caller; copy = copy->caller)
        copy->caller = copy_to_arena(copy->caller, sizeof *frame);
    return *last;
}

static void append_entry(LogEntry entry, const Warp *warp) {
    Speculation *speculation = speculation_of(worker);
    if (warp) {
        entry.warp = (uint8_t)warp->index;
        entry.alive = warp->alive;
        entry.frame = copy_frames(warp->frame);
        entry.instruction = warp->instruction;
    }
    LogEntry *copy = copy_to_arena(&entry, sizeof entry);
    *speculation->end = copy;
    speculation->end = &copy->next;
}

static void log_access(const Access *access) {
    const AccessPattern *pattern = access->pattern;
    if (access->kind != ACCESS_READ && !access->stored)
        speculation_abort();
    if (!access->stored && worker->tracker && worker->tracker->reads_unset(access))
        speculation_abort();
    append_entry(
        (LogEntry){.kind = LOG_ACCESS,
                   .pattern =
                       pattern->is_cached ? pattern : copy_to_arena(pattern, sizeof *pattern),
                   .region = access->region,
                   .start = access->start,
                   .stored = access->stored
                                 ? copy_to_arena(access->stored, (size_t)access->size * WARP_SIZE)
                                 : NULL},
        access->warp);
    speculation_of(worker)->log.accesses++;
}

static void on_round_starting(Listener *self G_GNUC_UNUSED, Block *block) {
    if (block->instructions > MAX_SPECULATED_INSTRUCTIONS || !speculation_is_allowed())
        speculation_abort();
}

static void on_barrier(Listener *self G_GNUC_UNUSED, Block *block G_GNUC_UNUSED, uint32_t number) {
    append_entry((LogEntry){.kind = LOG_BARRIER, .number = number}, NULL);
}

static void on_warp_synced(Listener *self G_GNUC_UNUSED, Warp *warp, LaneMask lanes) {
    append_entry((LogEntry){.kind = LOG_WARP_SYNC, .lanes = lanes}, warp);
}

void speculation_init_worker(void) {
    Speculation *speculation = g_new0(Speculation, 1);
    speculation->listener = (Listener){
        .round_starting = on_round_starting, .barrier = on_barrier, .warp_synced = on_warp_synced};
    speculation->arena = g_aligned_alloc(1, ARENA_CAPACITY, _Alignof(Frame));
    worker_init();
    speculation->speculator = (Speculator){log_access, speculation_abort};
    worker->speculator = &speculation->speculator;
    listener_register(&speculation->listener);
    if (device.attach_checks)
        device.attach_checks();
}

// The block's threads are left wherever they were, so its frames cannot be handed back one by one.
static void discard_block(Speculation *speculation) {
    for (uint32_t i = 0; i < speculation->block->warp_count; i++)
        speculation->block->warps[i].path_count = 0;
    block_end(speculation->block);
    g_clear_pointer(&speculation->block, block_free);
    g_ptr_array_set_size(worker->frames, 0);
    g_ptr_array_set_size(worker->spare_frames, 0);
}

AccessLog speculate_block(Grid *grid, uint64_t rank) {
    Speculation *const speculation = speculation_of(worker);
    if (!speculation->block)
        speculation->block = block_new(grid);
    speculation->log = (AccessLog){.rank = rank};
    speculation->end = &speculation->log.entries;
    speculation->last_frame = NULL;
    if (setjmp(speculation->abort_point)) {
        discard_block(speculation);
        return speculation->log;
    }
    block_start(speculation->block, rank);
    if (block_run(speculation->block) == BLOCK_STALLED)
        speculation_abort();
    block_end(speculation->block);
    speculation->log.instructions = speculation->block->instructions;
    speculation->log.complete = true;
    return speculation->log;
}

bool speculation_arena_is_full(void) {
    return speculation_of(worker)->used > ARENA_BATCH_LIMIT;
}

void speculation_drop_logs(WorkerContext *idle) {
    if (idle->speculator)
        speculation_of(idle)->used = 0;
}

void speculation_end_grid(WorkerContext *idle) {
    if (idle->speculator)
        g_clear_pointer(&speculation_of(idle)->block, block_free);
    pattern_cache_trim(&idle->patterns);
}
