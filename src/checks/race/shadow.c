#include "checks/race/shadow.h"

#include <string.h>

// A page has at most PAGE_BYTES stamps in use, so half of a full list can always be dropped.
enum { MAX_STAMPS = 1 << (16 - LANE_FIELD_BITS) };

// Up to this many cells for each stamp, a full list grows without being searched for dead ones.
enum { CELLS_PER_CHEAP_STAMP = 16 };

// Neighbouring lanes' bytes, all on one page.
typedef struct {
    uint64_t start;     // a position
    uint32_t size_bits; // each lane has 2^size_bits
    uint32_t lane;      // the first
    uint32_t count;
} Stretch;

// Takes the first stretch out of `lanes`, of which there must be some.
static inline Stretch take_stretch(const History *history, const Footprint *footprint,
                                   LaneMask *lanes) {
    const Spread *spread = footprint->spread;
    const Run run = spread_run(spread, *lanes);
    const uint32_t size_bits = (uint32_t)__builtin_ctz(spread->size);
    const uint64_t start = history->skew + footprint->start + spread->offsets[run.lane];
    const uint32_t count = MIN(run.count, (uint32_t)(PAGE_BYTES - start % PAGE_BYTES) >> size_bits);
    *lanes &= (LaneMask)(UINT64_MAX << (run.lane + count));
    return (Stretch){start, size_bits, run.lane, count};
}

History *history_new(const Region *region) {
    const uint64_t skew = region->address % MAX_ACCESS_SIZE;
    const uint64_t size = skew + region->size;
    History *history =
        g_try_malloc0(sizeof *history + ((size >> PAGE_BITS) + 1) * sizeof *history->pages);
    if (history)
        *history = (History){.size = size, .skew = skew};
    return history;
}

void history_free(History *history) {
    for (uint64_t i = 0; i < history->pages_used; i++)
        for (Plane plane = 0; plane < PLANE_COUNT; plane++)
            g_free(history->pages[i][plane]);
    g_free(history->deferred);
    g_clear_pointer(&history->bulk, g_array_unref);
    g_free(history);
}

static Page *page_new(uint32_t cell_count, uint32_t cell_bits, uint32_t stamp_capacity) {
    const size_t size = round_up(sizeof(Page) + cell_count * sizeof(Cell), sizeof(Stamp));
    Page *page = g_malloc0(size + stamp_capacity * sizeof(Stamp));
    page->stamps = (Stamp *)((uint8_t *)page + size);
    page->stamp_count = 1;
    page->stamp_capacity = (uint16_t)stamp_capacity;
    page->cell_count = (uint16_t)cell_count;
    page->cell_bits = (uint16_t)cell_bits;
    return page;
}

// Frees the page, and returns the same with finer cells or with room for more stamps.
static Page *page_remake(Page *old, uint32_t cell_bits, uint32_t stamp_capacity) {
    const uint32_t finer = old->cell_bits - cell_bits;
    Page *page = page_new((uint32_t)old->cell_count << finer, cell_bits, stamp_capacity);
    page->newest = old->newest;
    page->stamp_count = old->stamp_count;
    memcpy(page->stamps, old->stamps, old->stamp_count * sizeof(Stamp));
    for (uint32_t i = 0; i < page->cell_count; i++)
        page->cells[i] = old->cells[i >> finer];
    g_free(old);
    return page;
}

static void drop_dead_stamps(Page *page) {
    uint16_t places[MAX_STAMPS];
    memset(places, 0, page->stamp_count * sizeof *places);
    for (uint32_t i = 0; i < page->cell_count; i++)
        places[page->cells[i] >> LANE_FIELD_BITS] = true;
    uint16_t kept = 1;
    places[0] = 0;
    for (uint32_t i = 1; i < page->stamp_count; i++) {
        if (places[i]) {
            page->stamps[kept] = page->stamps[i];
            places[i] = kept++;
        }
    }
    page->stamp_count = kept;
    for (Cell *cell = page->cells; cell < page->cells + page->cell_count; cell++)
        *cell = (Cell)(places[*cell >> LANE_FIELD_BITS] << LANE_FIELD_BITS | *cell % WARP_SIZE);
}

static Page *make_room(Page *page) {
    if (page->stamp_capacity * CELLS_PER_CHEAP_STAMP > page->cell_count)
        drop_dead_stamps(page);
    if (page->stamp_count <= page->stamp_capacity / 2 || page->stamp_capacity == MAX_STAMPS)
        return page;
    return page_remake(page, page->cell_bits, MIN(2U * page->stamp_capacity, MAX_STAMPS));
}

G_GNUC_NO_INLINE static Page *prepare_page_slowly(History *history, Plane plane, Stretch stretch,
                                                  Tick settled) {
    const uint64_t index = stretch.start >> PAGE_BITS;
    Page *page = history->pages[index][plane];
    if (!page) {
        const uint64_t bytes = MIN(history->size - (index << PAGE_BITS), PAGE_BYTES);
        const uint32_t cells = (uint32_t)((bytes - 1) >> stretch.size_bits) + 1;
        page = page_new(cells, stretch.size_bits, cells / WARP_SIZE + 2);
        history->pages_used = MAX(history->pages_used, index + 1);
    } else if (page->newest < settled) {
        memset(page->cells, 0, page->cell_count * sizeof(Cell));
        page->stamp_count = 1;
    }
    if (page->cell_bits > stretch.size_bits)
        page = page_remake(page, stretch.size_bits, page->stamp_capacity);
    if (page->stamp_count == page->stamp_capacity)
        page = make_room(page);
    return history->pages[index][plane] = page;
}

// The stretch's page, with fine enough cells and with room for a stamp.
static inline Page *prepare_page(History *history, Plane plane, Stretch stretch, Tick settled) {
    Page *page = history->pages[stretch.start >> PAGE_BITS][plane];
    if (page && page->newest >= settled && page->cell_bits <= stretch.size_bits &&
        page->stamp_count < page->stamp_capacity)
        return page;
    return prepare_page_slowly(history, plane, stretch, settled);
}

// The cell for lane 0 of the stamp.
static inline Cell enter(Page *page, Stamp stamp) {
    if (memcmp(&page->stamps[page->stamp_count - 1], &stamp, sizeof stamp) != 0)
        page->stamps[page->stamp_count++] = stamp;
    page->newest = MAX(page->newest, stamp.time);
    return (Cell)((page->stamp_count - 1) << LANE_FIELD_BITS);
}

// Whether the cells all have one stamp.
static inline bool are_alike(const Cell *cells, uint32_t count) {
    Cell difference = 0;
    for (uint32_t i = 0; i < count; i++)
        difference |= cells[i] ^ cells[0];
    return difference < WARP_SIZE;
}

static inline bool follow_the_lanes(const Cell *cells, Stretch stretch) {
    Cell difference = 0;
    for (uint32_t i = 0; i < stretch.count; i++)
        difference |= cells[i] ^ (Cell)(stretch.lane + i);
    return difference % WARP_SIZE == 0;
}

// Whether the first lane's verdict holds for them all, as after one earlier access of the same
// shape.
static inline bool is_uniform(const Page *page, Stretch stretch) {
    const Cell *cells = page->cells + (stretch.start % PAGE_BYTES >> page->cell_bits);
    return page->cell_bits == stretch.size_bits && are_alike(cells, stretch.count) &&
           (cells[0] == 0 || follow_the_lanes(cells, stretch));
}

static inline LaneMask suspects_in(const Page *page, Stretch stretch, Landmarks marks,
                                   uint32_t thread) {
    if (order_is_plain(marks, page_stamp(page, stretch.start), thread + stretch.lane) &&
        is_uniform(page, stretch))
        return 0;
    const uint32_t step = 1U << MIN(page->cell_bits, stretch.size_bits);
    LaneMask suspects = 0;
    for (uint32_t at = 0; at < stretch.count << stretch.size_bits; at += step) {
        const uint32_t lane = stretch.lane + (at >> stretch.size_bits);
        if (!order_is_plain(marks, page_stamp(page, stretch.start + at), thread + lane))
            suspects |= LANE_BITS[lane];
    }
    return suspects;
}

LaneMask history_suspects(const History *history, Plane plane, const Footprint *footprint,
                          const Landmarks *marks) {
    LaneMask suspects = 0;
    for (LaneMask rest = footprint->lanes; rest != 0;) {
        const Stretch stretch = take_stretch(history, footprint, &rest);
        const Page *page = history_page(history, plane, stretch.start);
        if (page && page->newest >= marks->horizon)
            suspects |= suspects_in(page, stretch, *marks, footprint->stamp.thread);
    }
    return suspects;
}

// Of two reads, the one that a later write is less likely to be ordered after stays.
static inline bool gives_way(Landmarks marks, const Page *page, Cell cell, Stamp read) {
    const Stamp kept = page->stamps[cell >> LANE_FIELD_BITS];
    return kept.time < marks.horizon ||
           (kept.time >= marks.stint && (kept.time < marks.barrier || kept.thread == read.thread));
}

__attribute__((always_inline)) static inline void
note_stretch(History *history, Plane plane, Stretch stretch, Landmarks marks, Stamp stamp) {
    Page *page = prepare_page(history, plane, stretch, marks.settled);
    const uint32_t finer = stretch.size_bits - page->cell_bits;
    const uint32_t count = stretch.count << finer;
    Cell *cells = page->cells + (stretch.start % PAGE_BYTES >> page->cell_bits);
    if (count == 1 || (plane == PLANE_READS && !are_alike(cells, count))) {
        for (uint32_t i = 0; i < count; i++)
            if (plane != PLANE_READS || gives_way(marks, page, cells[i], stamp))
                cells[i] = (Cell)(enter(page, stamp) + stretch.lane + (i >> finer));
    } else if (plane != PLANE_READS || gives_way(marks, page, cells[0], stamp)) {
        const uint32_t first = enter(page, stamp) + stretch.lane;
        for (uint32_t i = 0; i < count; i++)
            cells[i] = (Cell)(first + (i >> finer));
    }
}

void history_note(History *history, Plane plane, const Footprint *footprint,
                  const Landmarks *marks) {
    const Footprint own = *footprint;
    const Landmarks times = *marks;
    const uint32_t size_bits = (uint32_t)__builtin_ctz(own.spread->size);
    history->newest[plane] = MAX(history->newest[plane], own.stamp.time);
    // Lanes that lie apart are common enough for a loop of their own, which the compiler
    // simplifies.
    if (own.spread->followers == 0) {
        const uint64_t start = history->skew + own.start;
        FOR_ACTIVE_LANES(lane, own.lanes)
            note_stretch(history, plane,
                         (Stretch){start + own.spread->offsets[lane], size_bits, lane, 1}, times,
                         own.stamp);
        return;
    }
    for (LaneMask rest = own.lanes; rest != 0;)
        note_stretch(history, plane, take_stretch(history, &own, &rest), times, own.stamp);
}

void history_drop_reads(History *history, const Footprint *written) {
    for (LaneMask rest = written->spread->size == 1 ? written->lanes : 0; rest != 0;) {
        const Stretch stretch = take_stretch(history, written, &rest);
        Page **page = &history->pages[stretch.start >> PAGE_BITS][PLANE_READS];
        if (!*page || (*page)->cell_bits != 0)
            continue;
        const uint32_t start = stretch.start % PAGE_BYTES;
        memset((*page)->cells + start, 0, stretch.count * sizeof(Cell));
        if (start + stretch.count == PAGE_BYTES && are_alike((*page)->cells, PAGE_BYTES))
            g_clear_pointer(page, g_free);
    }
}
