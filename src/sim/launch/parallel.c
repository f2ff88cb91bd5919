#include "sim/launch/parallel.h"

#include <signal.h>
#include <stdatomic.h>

#include "sim/core/device.h"
#include "sim/core/schedule.h"
#include "sim/launch/speculation.h"

// In a warp's instructions, each of which takes a few nanoseconds. The first wave is small, in case
// it fails, and the largest takes some milliseconds.
enum { FIRST_SHARE = 1 << 15, LARGEST_SHARE = 1 << 20 };

// Scripts are performed on one thread, so a kernel that does little but touch memory gains nothing.
enum { INSTRUCTIONS_PER_ACCESS = 8 };

enum { MAX_THREADS = 64, BLOCKS_PER_FULL_SHARE = 4 };

// They are made on first use, and kept for later grids.
static Processor *processors[MAX_THREADS];

typedef struct {
    Grid *grid;
    uint64_t position; // of the first block
    uint64_t count;
    Script *scripts;
    _Atomic uint64_t taken;
    atomic_bool is_over;
} Wave;

static void work(void *context, void *data) {
    Wave *wave = data;
    processor = context;
    if (!processor->speculator)
        rehearsal_equip();
    for (uint64_t i = 0; !wave->is_over && (i = wave->taken++) < wave->count;) {
        wave->scripts[i] = rehearse(wave->grid, schedule_block(wave->grid, wave->position + i));
        if (!wave->scripts[i].complete || rehearsal_is_full())
            wave->is_over = true;
    }
    processor = &main_processor;
}

// The pool's threads end with the batch, since the program may fork. They block every signal, so
// that handlers run only in the program's own threads. If one cannot start, the rest take its
// blocks.
static void rehearse_together(Wave *wave, uint32_t threads) {
    for (uint32_t i = 0; i < threads; i++) {
        if (!processors[i])
            processors[i] = g_new0(Processor, 1);
        rehearsal_drop_scripts(processors[i]);
    }

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_thread_pool_set_max_unused_threads(0);
    GThreadPool *pool = g_thread_pool_new(work, wave, (gint)threads - 1, TRUE, NULL);
    for (uint32_t i = 1; i < threads; i++)
        g_thread_pool_push(pool, processors[i], NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    work(processors[0], wave);
    g_thread_pool_free(pool, TRUE, TRUE);
}

// Returns how many of the wave's blocks are now done, and plans the next.
static uint64_t perform_in_order(Crew *crew, const Wave *wave) {
    if (!crew->understudy) {
        crew->understudy = block_new(wave->grid);
        crew->written = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    const uint64_t rehearsed = MIN(wave->taken, wave->count);
    uint64_t done = 0;
    uint64_t instructions = 0;
    uint64_t accesses = 0;
    for (;
         done < rehearsed && script_perform(&wave->scripts[done], crew->understudy, crew->written);
         done++) {
        instructions += wave->scripts[done].instructions;
        accesses += wave->scripts[done].accesses;
    }

    crew->share = done == rehearsed ? MIN(4 * crew->share, LARGEST_SHARE) : FIRST_SHARE;
    if (done < rehearsed) {
        crew->pause = 4 * MAX(crew->pause, rehearsed - done);
        crew->next_try = wave->position + done + crew->pause;
    }
    if (instructions < accesses * INSTRUCTIONS_PER_ACCESS)
        crew->next_try = UINT64_MAX;
    return done;
}

uint64_t crew_run_wave(Crew *crew, Grid *grid, uint64_t position) {
    // The block before this one is the best guide to what those after it will do.
    const bool looks_hopeless = main_processor.did_unrehearsable;
    main_processor.did_unrehearsable = false;
    if (looks_hopeless && crew->written)
        g_hash_table_remove_all(crew->written); // it may have freed a region

    if (device.threads < 2 || position == 0 || position < crew->next_try || looks_hopeless ||
        !rehearsals_are_allowed())
        return 0;
    const uint64_t left = dim3_volume(grid->shape.grid) - position;
    const uint64_t each = MAX(grid->instructions / position, 1);
    const uint64_t worth = left / ((FIRST_SHARE - 1) / each + 1);
    const uint32_t threads = (uint32_t)MIN(MIN(device.threads, MAX_THREADS), worth);
    if (threads < 2 || each > LONGEST_REHEARSAL)
        return 0;

    crew->share = MAX(crew->share, FIRST_SHARE);
    crew->threads = MAX(crew->threads, threads);
    const uint64_t fewest = crew->share == LARGEST_SHARE ? BLOCKS_PER_FULL_SHARE : 1;
    const uint64_t count = MIN(left, threads * MAX(crew->share / each, fewest));
    g_autofree Script *scripts = g_new(Script, count);
    Wave wave = {grid, position, count, .scripts = scripts};
    rehearse_together(&wave, threads);
    return perform_in_order(crew, &wave);
}

void crew_clear(Crew *crew) {
    for (uint32_t i = 0; i < crew->threads; i++)
        rehearsal_end_grid(processors[i]);
    g_clear_pointer(&crew->understudy, block_free);
    g_clear_pointer(&crew->written, g_hash_table_unref);
}
