#include "checks/race/history.h"

static uint64_t page_count(uint64_t size) {
    return (size >> PAGE_SIZE_BITS) + 1;
}

History *history_new(uint64_t size) {
    History *history = g_try_malloc0(sizeof *history + page_count(size) * sizeof(Page *));
    if (history)
        history->size = size;
    return history;
}

void history_free(History *history) {
    for (uint64_t i = 0; i < page_count(history->size); i++)
        g_free(history->pages[i]);
    g_free(history->deferred);
    g_clear_pointer(&history->bulk, g_array_unref);
    g_free(history);
}

Page *history_prepare_page(History *history, uint64_t offset, uint32_t size) {
    const uint64_t index = offset >> PAGE_SIZE_BITS;
    const uint64_t bytes = MIN(history->size - (index << PAGE_SIZE_BITS), 1U << PAGE_SIZE_BITS);
    const uint32_t bits = MIN((uint32_t)__builtin_ctz(size), WORD_SIZE_BITS);
    const uint64_t count = round_up(bytes, 1U << bits) >> bits;
    Page *page = g_malloc0(sizeof *page + count * sizeof(Cell));
    page->cell_size_bits = bits;

    g_autofree Page *coarse = history->pages[index];
    for (uint64_t i = 0; coarse && i < count; i++)
        page->cells[i] = coarse->cells[i >> (coarse->cell_size_bits - bits)];
    history->pages[index] = page;
    return page;
}

// The extent's first byte at or after `offset`; UINT64_MAX if there is none.
static uint64_t next_byte(const Extent *extent, uint64_t offset) {
    if (offset <= extent->offset)
        return extent->offset;
    const uint64_t row = (offset - extent->offset) / extent->pitch;
    if (row < extent->height && (offset - extent->offset) % extent->pitch < extent->width)
        return offset;
    return row + 1 < extent->height ? extent->offset + (row + 1) * extent->pitch : UINT64_MAX;
}

bool extent_contains(const Extent *extent, uint64_t offset) {
    return next_byte(extent, offset) == offset;
}

bool extents_meet(const Extent *a, const Extent *b, uint64_t *offset) {
    for (*offset = a->offset; *offset != UINT64_MAX;) {
        const uint64_t in_b = next_byte(b, *offset);
        if (in_b == *offset)
            return true;
        *offset = in_b == UINT64_MAX ? in_b : next_byte(a, in_b);
    }
    return false;
}
