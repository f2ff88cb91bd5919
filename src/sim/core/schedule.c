#include "sim/core/schedule.h"

#include "sim/core/device.h"

// Blocks are shuffled only among as many as an H100 always holds at once, since a block may wait
// for an earlier one, as those of CUB's scan do.
enum { BLOCK_WINDOW = 128 };

// Draws the next number of SplitMix64.
static uint64_t draw(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static uint64_t state_for(uint64_t first, uint64_t second) {
    uint64_t state = device.seed;
    state = draw(&state) + first;
    return draw(&state) + second;
}

static void shuffle(uint8_t *order, uint32_t count, uint64_t state) {
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t other = draw(&state) % (i + 1);
        order[i] = (uint8_t)i;
        order[i] = order[other];
        order[other] = (uint8_t)i;
    }
}

uint64_t schedule_block(const Grid *grid, uint64_t position) {
    const uint64_t start = position - position % BLOCK_WINDOW;
    const uint32_t count = (uint32_t)MIN(dim3_volume(grid->shape.grid) - start, BLOCK_WINDOW);
    const uint64_t turn = device.reversed ? count - 1 - (position - start) : position - start;
    if (device.seed == 0)
        return start + turn;
    uint8_t order[BLOCK_WINDOW] = {0};
    shuffle(order, count, state_for(grid->serial, start));
    return start + order[turn];
}

void schedule_warps(Block *block, uint8_t order[WARP_SIZE]) {
    FOR_LANES(index)
        order[index] = (uint8_t)index;
    if (device.seed != 0)
        shuffle(order, block->warp_count,
                state_for(block->grid->serial, block->rank << 32 | block->rounds++));
    for (uint32_t turn = 0; device.reversed && turn < block->warp_count; turn++)
        order[turn] = (uint8_t)(block->warp_count - 1 - order[turn]);
}

uint32_t schedule_stream(uint32_t count) {
    uint64_t state = state_for(0, device.tasks_started);
    return device.seed == 0 ? 0 : (uint32_t)(draw(&state) % count);
}
