#include "sim/launch/speculation.h"

#include <setjmp.h>
#include <string.h>

#include "sim/core/block.h"
#include "sim/core/device.h"

// Room for scripts costs nothing until it is used. Past the smaller size, no further block starts.
enum { PAPER_SIZE = 16 << 20, PAPER_WANTED = 1 << 19 };

typedef struct {
    Speculator speculator; // first, so that the worker's pointer to it leads here
    Listener listener;
    jmp_buf way_out;
    Block *block; // of the running grid; may be NULL
    uint8_t *paper;
    size_t used;

    Script script;
    const Cue **end; // of its cues
    Frame *last_frame;
} Rehearsal;

static Rehearsal *speculation_of(const Processor *context) {
    return (Rehearsal *)context->speculator;
}

_Noreturn static void speculation_abort(void) {
    longjmp(speculation_of(processor)->way_out, 1);
}

static void *write_down(const void *bytes, size_t size) {
    Rehearsal *rehearsal = speculation_of(processor);
    if (rehearsal->used + size > PAPER_SIZE)
        speculation_abort();
    void *copy = rehearsal->paper + rehearsal->used;
    rehearsal->used += round_up(size, _Alignof(Frame));
    return memcpy(copy, bytes, size);
}

static Frame *write_down_frames(const Frame *frame) {
    Frame **last = &speculation_of(processor)->last_frame;
    if (*last && !(*last)->caller && !frame->caller)
        return *last;
    *last = write_down(frame, sizeof *frame);
    for (Frame *copy = *last; copy->caller; copy = copy->caller)
        copy->caller = write_down(copy->caller, sizeof *frame);
    return *last;
}

static void add_cue(Cue cue, const Warp *warp) {
    Rehearsal *rehearsal = speculation_of(processor);
    if (warp) {
        cue.warp = (uint8_t)warp->index;
        cue.alive = warp->alive;
        cue.frame = write_down_frames(warp->frame);
        cue.instruction = warp->instruction;
    }
    Cue *copy = write_down(&cue, sizeof cue);
    *rehearsal->end = copy;
    rehearsal->end = &copy->next;
}

static void log_access(const Access *access) {
    const Spread *spread = access->spread;
    if (access->kind != ACCESS_READ && !access->stored)
        speculation_abort();
    add_cue((Cue){.kind = CUE_ACCESS,
                  .spread = spread->lasts ? spread : write_down(spread, sizeof *spread),
                  .region = access->region,
                  .start = access->start,
                  .stored = access->stored
                                ? write_down(access->stored, (size_t)access->size * WARP_SIZE)
                                : NULL},
            access->warp);
    speculation_of(processor)->script.accesses++;
}

static void on_round_starting(Listener *self G_GNUC_UNUSED, Block *block) {
    if (block->instructions > LONGEST_REHEARSAL || !rehearsals_are_allowed())
        speculation_abort();
}

static void on_barrier(Listener *self G_GNUC_UNUSED, Block *block G_GNUC_UNUSED, uint32_t number) {
    add_cue((Cue){.kind = CUE_BARRIER, .number = number}, NULL);
}

static void on_warp_synced(Listener *self G_GNUC_UNUSED, Warp *warp, LaneMask lanes) {
    add_cue((Cue){.kind = CUE_WARP_SYNC, .lanes = lanes}, warp);
}

void rehearsal_equip(void) {
    Rehearsal *rehearsal = g_new0(Rehearsal, 1);
    rehearsal->listener = (Listener){
        .round_starting = on_round_starting, .barrier = on_barrier, .warp_synced = on_warp_synced};
    rehearsal->paper = g_aligned_alloc(1, PAPER_SIZE, _Alignof(Frame));
    processor_init();
    rehearsal->speculator = (Speculator){log_access, speculation_abort};
    processor->speculator = &rehearsal->speculator;
    device_listen(&rehearsal->listener);
    if (device.attach_checks)
        device.attach_checks();
}

// The block's threads are left wherever they were, so its frames cannot be handed back one by one.
static void give_up(Rehearsal *rehearsal) {
    for (uint32_t i = 0; i < rehearsal->block->warp_count; i++)
        rehearsal->block->warps[i].path_count = 0;
    block_end(rehearsal->block);
    g_clear_pointer(&rehearsal->block, block_free);
    g_ptr_array_set_size(processor->frames, 0);
    g_ptr_array_set_size(processor->spare_frames, 0);
}

Script rehearse(Grid *grid, uint64_t rank) {
    Rehearsal *const rehearsal = speculation_of(processor);
    if (!rehearsal->block)
        rehearsal->block = block_new(grid);
    rehearsal->script = (Script){.rank = rank};
    rehearsal->end = &rehearsal->script.cues;
    rehearsal->last_frame = NULL;
    if (setjmp(rehearsal->way_out)) {
        give_up(rehearsal);
        return rehearsal->script;
    }
    block_start(rehearsal->block, rank);
    if (block_run(rehearsal->block) == BLOCK_STALLED)
        speculation_abort();
    block_end(rehearsal->block);
    rehearsal->script.instructions = rehearsal->block->instructions;
    rehearsal->script.complete = true;
    return rehearsal->script;
}

bool rehearsal_is_full(void) {
    return speculation_of(processor)->used > PAPER_WANTED;
}

void rehearsal_drop_scripts(Processor *idle) {
    if (idle->speculator)
        speculation_of(idle)->used = 0;
}

void rehearsal_end_grid(Processor *idle) {
    if (idle->speculator)
        g_clear_pointer(&speculation_of(idle)->block, block_free);
    spread_memo_tidy(&idle->spreads);
}
