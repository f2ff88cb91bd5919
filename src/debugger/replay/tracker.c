#include "debugger/replay/tracker.h"

#include <string.h>

#include "debugger/frames/source_line.h"
#include "sim/core/access.h"
#include "sim/core/worker_context.h"

TrackerClient tracker;

static struct {
    GHashTable *residents; // Block to BlockTrack
    BlockTrack *running;
} blocks;

static void block_track_free(void *data) {
    BlockTrack *track = data;
    for (uint32_t i = 0; i < track->block->warp_count; i++)
        g_array_unref(track->warps[i].keys);
    g_free(track);
}

static void on_block_started(Listener *self G_GNUC_UNUSED, Block *block) {
    BlockTrack *track = g_malloc0(sizeof *track + block->warp_count * sizeof(WarpTrack));
    track->block = block;
    track->interval = NEVER;
    for (uint32_t i = 0; i < block->warp_count; i++)
        track->warps[i].keys = g_array_new(false, true, WARP_SIZE * sizeof(uint32_t));
    g_hash_table_insert(blocks.residents, block, track);
}

static void on_block_running(Listener *self G_GNUC_UNUSED, Block *block) {
    blocks.running = g_hash_table_lookup(blocks.residents, block);
}

static void on_block_ending(Listener *self G_GNUC_UNUSED, Block *block) {
    g_hash_table_remove(blocks.residents, block);
    blocks.running = NULL;
}

BlockTrack *tracker_block(uint64_t grid, Dim3 index) {
    if (blocks.running && block_is(blocks.running->block, grid, index))
        return blocks.running;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, blocks.residents);
    for (void *block = NULL, *track = NULL; g_hash_table_iter_next(&iterator, &block, &track);)
        if (block_is(block, grid, index))
            return track;
    return NULL;
}

static void on_barrier(Listener *self G_GNUC_UNUSED, Block *block, uint32_t number G_GNUC_UNUSED) {
    blocks.running->interval = NEVER;
    for (WarpTrack *track = blocks.running->warps;
         track < blocks.running->warps + block->warp_count; track++)
        track->progress = (WarpProgress){track->progress.barriers + 1, 0};
}

static inline void take_step(ReplayStep *step) {
    step->time = (*tracker.clock)++;
    if (step->time >= tracker.notify_from || (step->entering && tracker.notify_lines))
        tracker.stepped(step);
}

void tracker_step_on_host(void) {
    take_step(&(ReplayStep){0});
}

static void on_round_starting(Listener *self G_GNUC_UNUSED, Block *block G_GNUC_UNUSED) {
    if (blocks.running->interval != NEVER)
        return;
    blocks.running->interval = *tracker.clock;
    take_step(&(ReplayStep){.block = blocks.running});
}

static uint32_t *keys_at(const WarpTrack *track, uint32_t level) {
    if (track->keys->len <= level + 1)
        g_array_set_size(track->keys, level + 2);
    return (uint32_t *)track->keys->data + (size_t)level * WARP_SIZE;
}

bool tracker_would_enter(const WarpTrack *track, const Path *path, uint32_t lane) {
    const uint32_t key = source_line_of(path->frame->function, path->next)->key;
    return key != 0 && keys_at(track, source_level_of(path->frame, path->next))[lane] != key;
}

static void begin_line(WarpTrack *track, LaneMask lanes, SourcePlace place) {
    track->begun |= lanes;
    track->progress.lines++;
    track->current ^= 1;
    track->line_accesses[track->current].count = 0;
    track->line_accesses[track->current].place = place;
}

// A lane that comes back from a call is still on the caller's line, and its next call starts
// afresh.
static void change_line(ReplayStep *step, SourceLine line) {
    WarpTrack *track = step->track;
    const Path *path = step->path;
    track->frame = path->frame;
    track->lanes = path->lanes;
    track->key = line.key;
    track->inlined = line.inlined;
    track->level = source_level_of(path->frame, path->next);

    uint32_t *keys = keys_at(track, track->level);
    const LaneMask lanes = path->lanes;
    const LaneMask placed = line.key ? lanes : 0;
    LaneMask entering = 0;
    LaneMask opening = 0;
    FOR_LANES(lane) {
        entering |= keys[lane] != line.key ? LANE_BITS[lane] : 0;
        opening |= keys[lane] == 0 ? LANE_BITS[lane] : 0;
        keys[lane] ^= (keys[lane] ^ line.key) & lanes_select(placed, lane);
        keys[WARP_SIZE + lane] &= ~lanes_select(lanes, lane);
    }
    step->entering = entering & placed;
    step->opening = opening & placed;
    if (step->entering)
        begin_line(track, step->entering, line.place);
}

static void on_stepping(Listener *self G_GNUC_UNUSED, Warp *warp, const Path *path) {
    WarpTrack *track = &blocks.running->warps[warp->index];
    const SourceLine *line = source_line_of(path->frame->function, path->next);
    ReplayStep step = {.block = blocks.running, .warp = warp, .track = track, .path = path};
    track->steps++;
    if (line->key != track->key || path->lanes != track->lanes || path->frame != track->frame ||
        line->inlined != track->inlined)
        change_line(&step, *line);
    take_step(&step);
}

// Merges the parts of one instruction's access, which the simulator reports separately.
static RecordedAccess *access_record_for(const Warp *warp, AccessKind kind, uint32_t size) {
    WarpTrack *track = &blocks.running->warps[warp->index];
    LineAccesses *accesses = &track->line_accesses[track->current];
    if (accesses->count > 0 && track->accessed_at == track->steps &&
        accesses->items[accesses->count - 1].kind == kind)
        return &accesses->items[accesses->count - 1];
    track->accessed_at = track->steps;
    if (accesses->count == MOST_LINE_ACCESSES)
        memmove(accesses->items, accesses->items + 1, --accesses->count * sizeof(RecordedAccess));
    RecordedAccess *recorded = &accesses->items[accesses->count++];
    recorded->lanes = recorded->out_of_bounds = 0;
    recorded->kind = kind;
    recorded->size = size;
    return recorded;
}

static void on_access(Listener *self G_GNUC_UNUSED, const Access *access) {
    if (access->region->kind == REGION_INTERNAL)
        return;
    RecordedAccess *recorded = access_record_for(access->warp, access->kind, access->size);
    const uint64_t start = access->region->address + access->start;
    if (recorded->lanes == 0) {
        FOR_LANES(lane)
            recorded->addresses[lane] = start + access->offsets[lane];
    } else {
        FOR_ACTIVE_LANES(lane, access->lanes)
            recorded->addresses[lane] = start + access->offsets[lane];
    }
    recorded->lanes |= access->lanes;
    if (tracker.accessed)
        tracker.accessed(access->warp, recorded);
}

static void on_invalid_access(Listener *self G_GNUC_UNUSED, const InvalidAccess *invalid) {
    if (!invalid->warp)
        return;
    RecordedAccess *recorded =
        access_record_for(invalid->warp, invalid->kind, (uint32_t)invalid->size);
    recorded->addresses[invalid->lane] = invalid->address;
    recorded->lanes |= LANE_BITS[invalid->lane];
    recorded->out_of_bounds |= LANE_BITS[invalid->lane];
    Warp *warp = &blocks.running->block->warps[invalid->warp->index];
    FOR_ACTIVE_LANES(lane, invalid->fault ? invalid->remaining_lanes : 0) {
        const uint64_t address = recorded->addresses[lane] = access_address(warp, lane);
        const Region *region = access_region_near(warp, address);
        recorded->lanes |= LANE_BITS[lane];
        recorded->out_of_bounds |=
            region && region_holds(region, address, invalid->size) ? 0 : LANE_BITS[lane];
    }
    if (tracker.accessed)
        tracker.accessed(invalid->warp, recorded);
}

void tracker_attach(void) {
    static Listener listener = {.block_started = on_block_started,
                                .block_running = on_block_running,
                                .block_ending = on_block_ending,
                                .round_starting = on_round_starting,
                                .barrier = on_barrier,
                                .stepping = on_stepping,
                                .access = on_access,
                                .invalid_access = on_invalid_access,
                                .needed_in_replay = true};
    blocks.residents = g_hash_table_new_full(NULL, NULL, NULL, block_track_free);
    listener_register(&listener);
}
