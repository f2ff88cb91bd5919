#include "checks/race/shadow.h"

#include <string.h>

// A page has at most PAGE_BYTES epochs in use, so half of a full list can always be dropped.
enum { MAX_EPOCHS = 1 << (16 - LANE_FIELD_BITS) };

// Up to this many cells for each epoch, a full list grows without being searched for dead ones.
enum { CELLS_PER_CHEAP_EPOCH = 16 };

// Neighbouring lanes' bytes, all on one page.
typedef struct {
    uint64_t start;     // a position
    uint32_t size_bits; // each lane has 2^size_bits
    uint32_t lane;      // the first
    uint32_t count;
} PageRun;

// Takes the first run out of `lanes`, of which there must be some.
static inline PageRun take_page_run(const ShadowMemory *shadow, const AccessSlice *slice,
                                    LaneMask *lanes) {
    const AccessPattern *pattern = slice->pattern;
    const LaneRun run = pattern_first_run(pattern, *lanes);
    const uint32_t size_bits = (uint32_t)__builtin_ctz(pattern->size);
    const uint64_t start = shadow->skew + slice->start + pattern->offsets[run.lane];
    const uint32_t count = MIN(run.count, (uint32_t)(PAGE_BYTES - start % PAGE_BYTES) >> size_bits);
    *lanes &= (LaneMask)(UINT64_MAX << (run.lane + count));
    return (PageRun){start, size_bits, run.lane, count};
}

ShadowMemory *shadow_new(const Region *region) {
    const uint64_t skew = region->address % MAX_ACCESS_SIZE;
    const uint64_t size = skew + region->size;
    ShadowMemory *shadow =
        g_try_malloc0(sizeof *shadow + ((size >> PAGE_BITS) + 1) * sizeof *shadow->pages);
    if (shadow)
        *shadow = (ShadowMemory){.size = size, .skew = skew};
    return shadow;
}

void shadow_free(ShadowMemory *shadow) {
    for (uint64_t i = 0; i < shadow->pages_used; i++)
        for (ShadowKind kind = 0; kind < SHADOW_KIND_COUNT; kind++)
            g_free(shadow->pages[i][kind]);
    g_free(shadow->deferred);
    g_clear_pointer(&shadow->bulk, g_array_unref);
    g_free(shadow);
}

static ShadowPage *page_new(uint32_t cell_count, uint32_t cell_bits, uint32_t epoch_capacity) {
    const size_t size =
        round_up(sizeof(ShadowPage) + cell_count * sizeof(ShadowCell), sizeof(Epoch));
    ShadowPage *page = g_malloc0(size + epoch_capacity * sizeof(Epoch));
    page->epochs = (Epoch *)((uint8_t *)page + size);
    page->epoch_count = 1;
    page->epoch_capacity = (uint16_t)epoch_capacity;
    page->cell_count = (uint16_t)cell_count;
    page->cell_bits = (uint16_t)cell_bits;
    return page;
}

// Frees the page, and returns the same with finer cells or with room for more epochs.
static ShadowPage *page_remake(ShadowPage *old, uint32_t cell_bits, uint32_t epoch_capacity) {
    const uint32_t finer = old->cell_bits - cell_bits;
    ShadowPage *page = page_new((uint32_t)old->cell_count << finer, cell_bits, epoch_capacity);
    page->newest = old->newest;
    page->epoch_count = old->epoch_count;
    memcpy(page->epochs, old->epochs, old->epoch_count * sizeof(Epoch));
    for (uint32_t i = 0; i < page->cell_count; i++)
        page->cells[i] = old->cells[i >> finer];
    g_free(old);
    return page;
}

static void drop_dead_epochs(ShadowPage *page) {
    uint16_t places[MAX_EPOCHS];
    memset(places, 0, page->epoch_count * sizeof *places);
    for (uint32_t i = 0; i < page->cell_count; i++)
        places[page->cells[i] >> LANE_FIELD_BITS] = true;
    uint16_t kept = 1;
    places[0] = 0;
    for (uint32_t i = 1; i < page->epoch_count; i++) {
        if (places[i]) {
            page->epochs[kept] = page->epochs[i];
            places[i] = kept++;
        }
    }
    page->epoch_count = kept;
    for (ShadowCell *cell = page->cells; cell < page->cells + page->cell_count; cell++)
        *cell =
            (ShadowCell)(places[*cell >> LANE_FIELD_BITS] << LANE_FIELD_BITS | *cell % WARP_SIZE);
}

static ShadowPage *make_room(ShadowPage *page) {
    if (page->epoch_capacity * CELLS_PER_CHEAP_EPOCH > page->cell_count)
        drop_dead_epochs(page);
    if (page->epoch_count <= page->epoch_capacity / 2 || page->epoch_capacity == MAX_EPOCHS)
        return page;
    return page_remake(page, page->cell_bits, MIN(2U * page->epoch_capacity, MAX_EPOCHS));
}

G_GNUC_NO_INLINE static ShadowPage *prepare_page_slowly(ShadowMemory *shadow, ShadowKind kind,
                                                        PageRun page_run, Tick retired) {
    const uint64_t index = page_run.start >> PAGE_BITS;
    ShadowPage *page = shadow->pages[index][kind];
    if (!page) {
        const uint64_t bytes = MIN(shadow->size - (index << PAGE_BITS), PAGE_BYTES);
        const uint32_t cells = (uint32_t)((bytes - 1) >> page_run.size_bits) + 1;
        page = page_new(cells, page_run.size_bits, cells / WARP_SIZE + 2);
        shadow->pages_used = MAX(shadow->pages_used, index + 1);
    } else if (page->newest < retired) {
        memset(page->cells, 0, page->cell_count * sizeof(ShadowCell));
        page->epoch_count = 1;
    }
    if (page->cell_bits > page_run.size_bits)
        page = page_remake(page, page_run.size_bits, page->epoch_capacity);
    if (page->epoch_count == page->epoch_capacity)
        page = make_room(page);
    return shadow->pages[index][kind] = page;
}

// The run's page, with fine enough cells and with room for an epoch.
static inline ShadowPage *prepare_page(ShadowMemory *shadow, ShadowKind kind, PageRun page_run,
                                       Tick retired) {
    ShadowPage *page = shadow->pages[page_run.start >> PAGE_BITS][kind];
    if (page && page->newest >= retired && page->cell_bits <= page_run.size_bits &&
        page->epoch_count < page->epoch_capacity)
        return page;
    return prepare_page_slowly(shadow, kind, page_run, retired);
}

// The cell for lane 0 of the epoch, which is added to the page if it is not the latest there.
static inline ShadowCell add_epoch(ShadowPage *page, Epoch epoch) {
    if (memcmp(&page->epochs[page->epoch_count - 1], &epoch, sizeof epoch) != 0)
        page->epochs[page->epoch_count++] = epoch;
    page->newest = MAX(page->newest, epoch.time);
    return (ShadowCell)((page->epoch_count - 1) << LANE_FIELD_BITS);
}

// Whether the cells all have one epoch.
static inline bool share_epoch(const ShadowCell *cells, uint32_t count) {
    ShadowCell difference = 0;
    for (uint32_t i = 0; i < count; i++)
        difference |= cells[i] ^ cells[0];
    return difference < WARP_SIZE;
}

static inline bool cells_match_lanes(const ShadowCell *cells, PageRun page_run) {
    ShadowCell difference = 0;
    for (uint32_t i = 0; i < page_run.count; i++)
        difference |= cells[i] ^ (ShadowCell)(page_run.lane + i);
    return difference % WARP_SIZE == 0;
}

// Whether what is true of the first lane is true of them all, as after one earlier access of the
// same shape.
static inline bool is_uniform(const ShadowPage *page, PageRun page_run) {
    const ShadowCell *cells = page->cells + (page_run.start % PAGE_BYTES >> page->cell_bits);
    return page->cell_bits == page_run.size_bits && share_epoch(cells, page_run.count) &&
           (cells[0] == 0 || cells_match_lanes(cells, page_run));
}

static inline LaneMask unordered_in(const ShadowPage *page, PageRun page_run, OrderBounds bounds,
                                    uint32_t thread) {
    if (order_is_trivial(bounds, page_epoch(page, page_run.start), thread + page_run.lane) &&
        is_uniform(page, page_run))
        return 0;
    const uint32_t step = 1U << MIN(page->cell_bits, page_run.size_bits);
    LaneMask unordered = 0;
    for (uint32_t at = 0; at < page_run.count << page_run.size_bits; at += step) {
        const uint32_t lane = page_run.lane + (at >> page_run.size_bits);
        if (!order_is_trivial(bounds, page_epoch(page, page_run.start + at), thread + lane))
            unordered |= LANE_BITS[lane];
    }
    return unordered;
}

LaneMask shadow_unordered_lanes(const ShadowMemory *shadow, ShadowKind kind,
                                const AccessSlice *slice, const OrderBounds *bounds) {
    LaneMask unordered = 0;
    for (LaneMask rest = slice->lanes; rest != 0;) {
        const PageRun page_run = take_page_run(shadow, slice, &rest);
        const ShadowPage *page = shadow_page(shadow, kind, page_run.start);
        if (page && page->newest >= bounds->horizon)
            unordered |= unordered_in(page, page_run, *bounds, slice->epoch.thread);
    }
    return unordered;
}

// Of two reads, the one that a later write is less likely to be ordered after stays.
static inline bool is_replaced_by(OrderBounds bounds, const ShadowPage *page, ShadowCell cell,
                                  Epoch read) {
    const Epoch kept = page->epochs[cell >> LANE_FIELD_BITS];
    return kept.time < bounds.horizon ||
           (kept.time >= bounds.segment &&
            (kept.time < bounds.barrier || kept.thread == read.thread));
}

__attribute__((always_inline)) static inline void record_run(ShadowMemory *shadow, ShadowKind kind,
                                                             PageRun page_run, OrderBounds bounds,
                                                             Epoch epoch) {
    ShadowPage *page = prepare_page(shadow, kind, page_run, bounds.retired);
    const uint32_t finer = page_run.size_bits - page->cell_bits;
    const uint32_t count = page_run.count << finer;
    ShadowCell *cells = page->cells + (page_run.start % PAGE_BYTES >> page->cell_bits);
    if (count == 1 || (kind == SHADOW_READS && !share_epoch(cells, count))) {
        for (uint32_t i = 0; i < count; i++)
            if (kind != SHADOW_READS || is_replaced_by(bounds, page, cells[i], epoch))
                cells[i] = (ShadowCell)(add_epoch(page, epoch) + page_run.lane + (i >> finer));
    } else if (kind != SHADOW_READS || is_replaced_by(bounds, page, cells[0], epoch)) {
        const uint32_t first = add_epoch(page, epoch) + page_run.lane;
        for (uint32_t i = 0; i < count; i++)
            cells[i] = (ShadowCell)(first + (i >> finer));
    }
}

void shadow_record(ShadowMemory *shadow, ShadowKind kind, const AccessSlice *slice,
                   const OrderBounds *bounds) {
    const AccessSlice own = *slice;
    const OrderBounds times = *bounds;
    const uint32_t size_bits = (uint32_t)__builtin_ctz(own.pattern->size);
    shadow->newest[kind] = MAX(shadow->newest[kind], own.epoch.time);
    // Lanes that lie apart are common enough for a loop of their own, which the compiler
    // simplifies.
    if (own.pattern->contiguous_lanes == 0) {
        const uint64_t start = shadow->skew + own.start;
        FOR_ACTIVE_LANES(lane, own.lanes)
            record_run(shadow, kind,
                       (PageRun){start + own.pattern->offsets[lane], size_bits, lane, 1}, times,
                       own.epoch);
        return;
    }
    for (LaneMask rest = own.lanes; rest != 0;)
        record_run(shadow, kind, take_page_run(shadow, &own, &rest), times, own.epoch);
}

void shadow_drop_reads(ShadowMemory *shadow, const AccessSlice *written) {
    for (LaneMask rest = written->pattern->size == 1 ? written->lanes : 0; rest != 0;) {
        const PageRun page_run = take_page_run(shadow, written, &rest);
        ShadowPage **page = &shadow->pages[page_run.start >> PAGE_BITS][SHADOW_READS];
        if (!*page || (*page)->cell_bits != 0)
            continue;
        const uint32_t start = page_run.start % PAGE_BYTES;
        memset((*page)->cells + start, 0, page_run.count * sizeof(ShadowCell));
        if (start + page_run.count == PAGE_BYTES && share_epoch((*page)->cells, PAGE_BYTES))
            g_clear_pointer(page, g_free);
    }
}
