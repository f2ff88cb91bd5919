#include "sim/launch/parallel.h"

#include <signal.h>
#include <stdatomic.h>

#include "sim/core/device.h"
#include "sim/core/schedule.h"
#include "sim/launch/speculation.h"

// A thread's quota for one batch, in warp instructions of a few nanoseconds each. The first batch
// is small, in case it fails, and the largest takes some milliseconds.
enum { FIRST_QUOTA = 1 << 15, LARGEST_QUOTA = 1 << 20 };

// Logs are committed on one thread, so a kernel that does little but touch memory gains nothing.
enum { INSTRUCTIONS_PER_ACCESS = 8 };

enum { MAX_THREADS = 64, BLOCKS_PER_FULL_QUOTA = 4 };

// The speculative workers are made on first use, and kept for later grids.
static WorkerContext *workers[MAX_THREADS];

typedef struct {
    Grid *grid;
    uint64_t position; // of the first block
    uint64_t count;
    AccessLog *logs;
    _Atomic uint64_t taken;
    atomic_bool is_over;
} BlockBatch;

static void work(void *context, void *data) {
    BlockBatch *batch = data;
    worker = context;
    if (!worker->speculator)
        speculation_init_worker();
    for (uint64_t i = 0; !batch->is_over && (i = batch->taken++) < batch->count;) {
        batch->logs[i] =
            speculate_block(batch->grid, schedule_block(batch->grid, batch->position + i));
        if (!batch->logs[i].complete || speculation_arena_is_full())
            batch->is_over = true;
    }
    worker = &main_worker;
}

// The pool's threads end with the batch, since the program may fork. They block every signal, so
// that handlers run only in the program's own threads. If one cannot start, the rest take its
// blocks.
static void speculate_in_parallel(BlockBatch *batch, uint32_t threads) {
    for (uint32_t i = 0; i < threads; i++) {
        if (!workers[i])
            workers[i] = g_new0(WorkerContext, 1);
        speculation_drop_logs(workers[i]);
    }

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_thread_pool_set_max_unused_threads(0);
    GThreadPool *pool = g_thread_pool_new(work, batch, (gint)threads - 1, TRUE, NULL);
    for (uint32_t i = 1; i < threads; i++)
        g_thread_pool_push(pool, workers[i], NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    work(workers[0], batch);
    g_thread_pool_free(pool, TRUE, TRUE);
}

// Returns how many of the batch's blocks are now done, and plans the next.
static uint64_t commit_in_order(ParallelExecutor *executor, const BlockBatch *batch) {
    if (!executor->commit_block) {
        executor->commit_block = block_new(batch->grid);
        executor->written = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    const uint64_t speculated = MIN(batch->taken, batch->count);
    uint64_t done = 0;
    uint64_t instructions = 0;
    uint64_t accesses = 0;
    for (; done < speculated &&
           access_log_commit(&batch->logs[done], executor->commit_block, executor->written);
         done++) {
        instructions += batch->logs[done].instructions;
        accesses += batch->logs[done].accesses;
    }

    executor->quota = done == speculated ? MIN(4 * executor->quota, LARGEST_QUOTA) : FIRST_QUOTA;
    if (done < speculated) {
        executor->backoff = 4 * MAX(executor->backoff, speculated - done);
        executor->next_try = batch->position + done + executor->backoff;
    }
    if (instructions < accesses * INSTRUCTIONS_PER_ACCESS)
        executor->next_try = UINT64_MAX;
    return done;
}

uint64_t executor_run_batch(ParallelExecutor *executor, Grid *grid, uint64_t position) {
    // The block before this one is the best guide to what those after it will do.
    const bool would_abort = main_worker.needed_main;
    main_worker.needed_main = false;
    if (would_abort && executor->written)
        g_hash_table_remove_all(executor->written); // it may have freed a region

    if (device.threads < 2 || position == 0 || position < executor->next_try || would_abort ||
        !speculation_is_allowed())
        return 0;
    const uint64_t total = dim3_volume(grid->shape.grid);
    const uint64_t left =
        (grid->next_followed ? MIN(grid->next_followed, total) : total) - position;
    const uint64_t each = MAX(grid->instructions / position, 1);
    const uint64_t worth = left / ((FIRST_QUOTA - 1) / each + 1);
    const uint32_t threads = (uint32_t)MIN(MIN(device.threads, MAX_THREADS), worth);
    if (threads < 2 || each > MAX_SPECULATED_INSTRUCTIONS)
        return 0;

    executor->quota = MAX(executor->quota, FIRST_QUOTA);
    executor->threads = MAX(executor->threads, threads);
    const uint64_t fewest = executor->quota == LARGEST_QUOTA ? BLOCKS_PER_FULL_QUOTA : 1;
    const uint64_t count = MIN(left, threads * MAX(executor->quota / each, fewest));
    g_autofree AccessLog *logs = g_new(AccessLog, count);
    BlockBatch batch = {grid, position, count, .logs = logs};
    speculate_in_parallel(&batch, threads);
    return commit_in_order(executor, &batch);
}

void executor_clear(ParallelExecutor *executor) {
    for (uint32_t i = 0; i < executor->threads; i++)
        speculation_end_grid(workers[i]);
    g_clear_pointer(&executor->commit_block, block_free);
    g_clear_pointer(&executor->written, g_hash_table_unref);
}
