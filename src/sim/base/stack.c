#include "sim/base/stack.h"

#include <glib.h>
#include <string.h>

void stack_reserve(Stack *stack, uint32_t size) {
    stack->used = MAX(stack->used, size);
    if (size <= stack->size)
        return;
    const size_t old_rows = stack->size / STACK_WORD;
    const size_t rows = MAX(2 * old_rows, size / STACK_WORD + 1);
    stack->rows = g_realloc_n(stack->rows, rows, sizeof *stack->rows);
    memset(stack->rows + old_rows, 0, (rows - old_rows) * sizeof *stack->rows);
    stack->size = (uint32_t)(rows * STACK_WORD);
}

void stack_wipe(Stack *stack) {
    if (stack->used > 0)
        memset(stack->rows, 0, (size_t)stack->used * WARP_SIZE);
    stack->used = 0;
}

void stack_clear(Stack *stack) {
    g_free(stack->rows);
    *stack = (Stack){0};
}

static uint8_t *byte_at(const Stack *stack, uint32_t lane, size_t offset) {
    return (uint8_t *)&stack->rows[offset / STACK_WORD][lane] + offset % STACK_WORD;
}

void stack_read(const Stack *stack, uint32_t lane, uint32_t offset, void *to, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = *byte_at(stack, lane, offset + i);
}

void stack_write(Stack *stack, uint32_t lane, uint32_t offset, const void *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        *byte_at(stack, lane, offset + i) = ((const uint8_t *)from)[i];
}

static uint32_t low_bytes(uint32_t size) {
    return UINT32_MAX >> (8 * (STACK_WORD - size));
}

void stack_load(const Stack *stack, uint32_t offset, uint32_t size, void *values, LaneMask lanes) {
    const uint32_t *row = stack->rows[offset / STACK_WORD];
    LaneValues loaded;
    if (size > STACK_WORD) {
        const uint32_t *high = stack->rows[offset / STACK_WORD + 1];
        FOR_LANES(lane)
            loaded.wide[lane] = (uint64_t)high[lane] << 32 | row[lane];
        lanes_blend64(values, loaded.wide, lanes);
    } else {
        FOR_LANES(lane)
            loaded.narrow[lane] = row[lane] >> (8 * (offset % STACK_WORD)) & low_bytes(size);
        lanes_blend32(values, loaded.narrow, lanes);
    }
}

void stack_store(Stack *stack, uint32_t offset, uint32_t size, const void *values, LaneMask lanes) {
    uint32_t *row = stack->rows[offset / STACK_WORD];
    uint32_t words[WARP_SIZE];
    if (size > STACK_WORD) {
        const uint64_t *wide = values;
        FOR_LANES(lane)
            words[lane] = (uint32_t)(wide[lane] >> 32);
        lanes_blend32(stack->rows[offset / STACK_WORD + 1], words, lanes);
        FOR_LANES(lane)
            words[lane] = (uint32_t)wide[lane];
    } else {
        const uint32_t *narrow = values;
        const uint32_t shift = 8 * (offset % STACK_WORD);
        const uint32_t field = low_bytes(size) << shift;
        FOR_LANES(lane)
            words[lane] = (row[lane] & ~field) | (narrow[lane] << shift & field);
    }
    lanes_blend32(row, words, lanes);
}

void stack_copy(Stack *stack, uint32_t to, uint32_t from, uint32_t size, LaneMask lanes) {
    for (uint32_t at = 0; at < size; at += STACK_WORD)
        lanes_blend32(stack->rows[(to + at) / STACK_WORD], stack->rows[(from + at) / STACK_WORD],
                      lanes);
}
