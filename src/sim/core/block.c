#include "sim/core/block.h"

#include <string.h>

#include "sim/core/device.h"
#include "sim/core/schedule.h"
#include "sim/core/sync.h"

// A block that has done nothing but loop for this many rounds yields to other blocks, in case it is
// waiting in a way that does not look like polling.
enum { MAX_BUSY_ROUNDS = 256 };

static void number_threads(Warp *warp, Dim3 size) {
    FOR_LANES(lane) {
        const Dim3 thread = dim3_position(size, warp->index * WARP_SIZE + lane);
        warp->thread_index[0][lane] = thread.x;
        warp->thread_index[1][lane] = thread.y;
        warp->thread_index[2][lane] = thread.z;
    }
}

static void lay_out_shared(Block *block) {
    const GArray *arrays = block->grid->kernel->shared_arrays;
    const uint64_t dynamic_size = block->grid->shape.dynamic_shared;
    const SharedArray *dynamic = &g_array_index(arrays, SharedArray, arrays->len - 1);
    block->shared_size = (uint32_t)round_up(dynamic->offset + dynamic_size, H100_SHARED_GRANULE);
    block->shared =
        (uint8_t *)g_malloc(H100_SHARED_RESERVED + block->shared_size) + H100_SHARED_RESERVED;

    block->reserved = (Region){
        .address = SHARED_WINDOW + reserved_shared_address(),
        .size = H100_SHARED_RESERVED,
        .data = block->shared - H100_SHARED_RESERVED,
        .kind = REGION_INTERNAL,
    };
    block->array_count = arrays->len - (dynamic->symbol == NULL);
    block->arrays = g_new(Region, block->array_count);
    for (uint32_t i = 0; i < block->array_count; i++) {
        const SharedArray *array = &g_array_index(arrays, SharedArray, i);
        block->arrays[i] = (Region){
            .address = SHARED_WINDOW + shared_address(i, array->offset),
            .size = array == dynamic ? dynamic_size : array->size,
            .data = block->shared + array->offset,
            .kind = REGION_SHARED,
            .symbol = array->symbol,
            .allocated = array == dynamic ? block->grid->launched : (SourcePlace){0},
        };
    }
}

Block *block_new(Grid *grid) {
    Block *block = g_new0(Block, 1);
    block->grid = grid;
    block->warp_count = (uint32_t)round_up(dim3_volume(grid->shape.block), WARP_SIZE) / WARP_SIZE;
    block->warps = g_new0(Warp, block->warp_count);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        block->warps[i].block = block;
        block->warps[i].index = i;
        number_threads(&block->warps[i], grid->shape.block);
    }
    lay_out_shared(block);
    return block;
}

void block_free(Block *block) {
    for (uint32_t i = 0; i < block->warp_count; i++)
        stack_clear(&block->warps[i].stack);
    g_free(block->warps);
    g_free(block->arrays);
    g_free(block->shared - H100_SHARED_RESERVED);
    g_free(block);
}

void block_set_rank(Block *block, uint64_t rank) {
    block->rank = rank;
    block->index = dim3_position(block->grid->shape.grid, rank);
}

void block_start(Block *block, uint64_t rank) {
    block_set_rank(block, rank);
    block->instructions = block->rounds = 0;
    block->live_threads = (uint32_t)dim3_volume(block->grid->shape.block);
    block->last_exit = NULL;
    block->livelock = (LivelockDetector){0};
    memset(block->barriers, 0, sizeof block->barriers);
    memset(block->shared - H100_SHARED_RESERVED, 0, H100_SHARED_RESERVED + block->shared_size);
    NOTIFY(block_started, block);
    for (uint32_t i = 0; i < block->array_count; i++)
        NOTIFY(region_created, &block->arrays[i]);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        const uint32_t threads = MIN(block->live_threads - i * WARP_SIZE, WARP_SIZE);
        warp_start(&block->warps[i], ALL_LANES >> (WARP_SIZE - threads));
    }
}

// After a fault, threads are left wherever they were.
void block_end(Block *block) {
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        while (warp->path_count > 0) {
            const Path path = warp_take_path(warp, 0);
            warp_exit(warp, path.frame, path.lanes);
        }
        g_clear_pointer(&warp->pending_copies, g_array_unref);
        g_clear_pointer(&warp->shadow, g_free);
    }
    for (uint32_t i = 0; i < block->array_count; i++)
        NOTIFY(region_ending, &block->arrays[i]);
    NOTIFY(block_ending, block);
}

// Threads at a barrier are held up by those that wait for a mask, and both by those that spin.
static int hang_priority(const Path *path) {
    return path->state == PATH_AT_BARRIER ? 1 : path->state == PATH_AT_COLLECTIVE ? 2 : 3;
}

void block_report_hang(Block *block) {
    Warp *stuck_warp = NULL;
    Path stuck = {0};
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
            if (!stuck_warp || hang_priority(path) > hang_priority(&stuck)) {
                stuck_warp = warp;
                stuck = *path;
            }
        }
    }
    g_assert(stuck_warp);
    stuck_warp->frame = stuck.frame;
    stuck_warp->instruction = stuck.next;
    DeviceError error = {DEVICE_ERROR_DEADLOCK, FAULT_HANG, stuck_warp,
                         .lane = lanes_first(stuck.lanes)};
    if (stuck.state == PATH_AT_COLLECTIVE) {
        error.kind = DEVICE_ERROR_WARP_MASK;
        error.lanes = collective_missing_lanes(stuck_warp, &stuck);
    } else if (stuck.state != PATH_AT_BARRIER) {
        error.kind = DEVICE_ERROR_ENDLESS_LOOP;
        stuck_warp->instruction = stuck.via ? stuck.via : stuck.next;
    }
    device_raise_error(&error);
}

BlockState block_run(Block *block) {
    uint32_t busy_rounds = 0;
    NOTIFY(block_running, block);
    while (block->live_threads > 0 && !device.fault) {
        const uint64_t changes = device.changes;
        bool busy = false;
        bool polled = false;
        uint8_t order[WARP_SIZE];
        NOTIFY(round_starting, block);
        schedule_warps(block, order);
        for (uint32_t turn = 0; turn < block->warp_count; turn++) {
            Warp *warp = &block->warps[order[turn]];
            if (warp->alive && warp_run(warp)) {
                busy = true;
                polled |= warp->polled;
            }
        }

        if (device.fault || block->live_threads == 0 || barrier_release(block))
            continue;
        if (!busy)
            block_report_hang(block);
        else if ((polled && (device.changes == changes || device.reversed)) ||
                 ++busy_rounds == MAX_BUSY_ROUNDS)
            return BLOCK_STALLED;
    }
    return BLOCK_FINISHED;
}
