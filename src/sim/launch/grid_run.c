#include "sim/launch/grid_run.h"

#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/core/schedule.h"
#include "sim/launch/parallel.h"

enum { WORKSPACE_SIZE = 8 };

static void check_for_hang(const Grid *grid, GQueue *stalled) {
    for (const GList *each = stalled->head; each; each = each->next)
        if (!livelock_is_proved(&((const Block *)each->data)->livelock))
            return;
    // On a GPU, that work might run at the same time and end the wait.
    if (device.streams->len > 1 || grid->concurrent_parent != 0)
        device_unsupported(grid->launched, "a kernel that spins while it waits for another one");
    block_report_hang(g_queue_peek_head(stalled));
}

static void run_with_descendants(Grid *grid);

// Blocks run one after another, each to its end. Only when one stalls does another start beside it,
// up to the number that an H100 would hold, so blocks that wait for each other work as they would.
static void run_blocks(Grid *grid) {
    const uint64_t total = dim3_volume(grid->shape.grid);
    const uint32_t capacity =
        H100_MULTIPROCESSORS *
        kernel_occupancy(grid->kernel, dim3_volume(grid->shape.block), grid->shape.dynamic_shared);
    GQueue stalled = G_QUEUE_INIT;
    Block *spare = NULL;
    g_auto(ParallelExecutor) executor = {0};

    for (uint64_t started = 0; (started < total && !device.fault) || stalled.length > 0;) {
        const uint64_t ahead =
            stalled.length == 0 ? executor_run_batch(&executor, grid, started) : 0;
        started += ahead;
        if (ahead > 0)
            continue;

        Block *block = NULL;
        if (started < total && !device.fault && stalled.length < MAX(capacity, 1)) {
            block = spare ? g_steal_pointer(&spare) : block_new(grid);
            block_start(block, schedule_block(grid, started++));
        } else {
            // Every block is waiting, perhaps for a child.
            for (Grid *child = NULL; (child = g_queue_pop_head(&grid->children)); grid_free(child))
                run_with_descendants(child);
            if (!device.fault)
                check_for_hang(grid, &stalled);
            block = g_queue_pop_head(&stalled);
        }

        if (block_run(block) == BLOCK_STALLED) {
            livelock_observe(&block->livelock, block);
            g_queue_push_tail(&stalled, block);
        } else {
            block_end(block);
            grid->instructions += block->instructions;
            grid->blocks_done++;
            g_clear_pointer(&spare, block_free);
            spare = block;
        }
    }
    g_clear_pointer(&spare, block_free);
}

static void run_one_grid(Grid *grid) {
    grid->serial = ++device.grids_started;
    if (grid->cooperative)
        grid->workspace = memory_allocate(REGION_INTERNAL, WORKSPACE_SIZE, grid->launched);
    NOTIFY(grid_started, grid);
    run_blocks(grid);
    NOTIFY(grid_ended, grid);
}

static void move_to_front(GQueue *queue, GQueue *grids) {
    while (grids->length > 0)
        g_queue_push_head(queue, g_queue_pop_tail(grids));
}

// Children run as late as they may, after their parent's last thread, so a parent that reads their
// results too soon sees that it has. Tail launches follow once all the children are complete.
static void run_with_descendants(Grid *grid) {
    GQueue queue = G_QUEUE_INIT;
    for (Grid *next = grid; next; next = g_queue_pop_head(&queue)) {
        if (!device.fault)
            run_one_grid(next);
        move_to_front(&queue, &next->tail_launches);
        move_to_front(&queue, &next->children);
        if (next != grid)
            grid_free(next);
    }
}

// The cache of patterns is trimmed only at the end, and not after each child grid: a listener may
// still hold the patterns of a parent's waiting blocks.
void grid_run(Grid *grid) {
    run_with_descendants(grid);
    pattern_cache_trim(&worker->patterns);
}
