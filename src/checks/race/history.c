#include "checks/race/history.h"

// A warp's lanes may each have observed another address, and then a few more.
enum { MAX_OBSERVATIONS = 2 * WARP_SIZE };

typedef struct {
    uint64_t address;
    LaneMask lanes;
    Tick time;
} Observation;

typedef struct {
    SyncEvent events[SYNC_EVENT_COUNT];
    Observation *observations; // a ring; NULL until the first
    uint32_t observation_count;
} WarpHistory;

struct SyncHistory {
    SyncEvent events[SYNC_EVENT_COUNT]; // the latest of any warp
    uint32_t warp_count;                // 0 once the block has ended
    WarpHistory warps[];
};

static WarpHistory *history_of(BlockOrder *block, const Warp *warp) {
    const uint32_t count = warp->block->warp_count;
    if (!block->history) {
        block->history = g_malloc0(sizeof(SyncHistory) + count * sizeof(WarpHistory));
        block->history->warp_count = count;
    }
    return &block->history->warps[warp->index];
}

void history_note(BlockOrder *block, const Warp *warp, SyncEventKind kind, SyncEvent event) {
    history_of(block, warp)->events[kind] = event;
    block->history->events[kind] = event;
}

SyncEvent history_latest(const BlockOrder *block, uint32_t warp, SyncEventKind kind, Tick since) {
    const SyncHistory *history = block->history;
    if (!history)
        return (SyncEvent){0};
    const bool is_own =
        warp < history->warp_count && history->warps[warp].events[kind].time >= since;
    return is_own ? history->warps[warp].events[kind] : history->events[kind];
}

void history_observe(BlockOrder *block, const Access *access, Tick now) {
    WarpHistory *history = history_of(block, access->warp);
    if (!history->observations)
        history->observations = g_new(Observation, MAX_OBSERVATIONS);
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint64_t address = access->region->address + access->start + access->offsets[lane];
        Observation *last =
            &history->observations[(history->observation_count - 1) % MAX_OBSERVATIONS];
        if (history->observation_count > 0 && last->address == address && last->time == now)
            last->lanes |= LANE_BITS[lane];
        else if (history->observation_count > 0 && last->address == address &&
                 last->lanes == access->lanes)
            last->time = now; // it polls
        else
            history->observations[history->observation_count++ % MAX_OBSERVATIONS] =
                (Observation){address, LANE_BITS[lane], now};
    }
}

bool history_has_observed(const BlockOrder *block, uint32_t thread, uint64_t address, Tick write) {
    for (uint32_t warp = 0; block->history && warp < block->history->warp_count; warp++) {
        const WarpHistory *history = &block->history->warps[warp];
        const bool is_own = warp == thread / WARP_SIZE;
        const Tick met = MAX(block->barrier, is_own ? block->warps[warp].synced : 0);
        for (uint32_t i = 0; i < MIN(history->observation_count, MAX_OBSERVATIONS); i++) {
            const Observation *seen = &history->observations[i];
            if (seen->address == address && seen->time > write &&
                (seen->time < met || (is_own && lanes_have(seen->lanes, thread % WARP_SIZE))))
                return true;
        }
    }
    return false;
}

void history_end_block(BlockOrder *block) {
    SyncHistory *history = block->history;
    if (!history)
        return;
    for (uint32_t i = 0; i < history->warp_count; i++)
        g_free(history->warps[i].observations);
    history->warp_count = 0;
    block->history = g_realloc(history, sizeof *history);
}
