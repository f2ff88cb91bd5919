#include "debugger/replay/stop_condition.h"

#include "debugger/frames/source_line.h"
#include "debugger/protocol/protocol.h"
#include "debugger/queries/inspect.h"
#include "debugger/replay/message.h"

typedef struct {
    const json_t *json;
    TrapEvent event;
    Company company;
    ThreadId who;
    uint64_t block_rank;

    const char *file;
    uint32_t line; // 0 for any
    uint32_t deepest;
    uint32_t after, before; // at that level, the lines that it lies between; 0 for any
    Pace earliest;
    Expression *condition;

    uint64_t address;
    uint64_t size;
    uint32_t kinds; // a bit for each AccessKind
    bool prefers_last;

    Expression *watched;
    const char *value;
    bool needs_value;     // to lose its value, as at a new turn of its loop, is no change
    uint32_t level;       // of the call that it belongs to
    const char *function; // likewise
} Trap;

struct Traps {
    GArray *all; // of Trap
    json_t *list;
    json_t *allocations;

    // A watchpoint's condition is about the new value, so it waits for the next step.
    const Warp *pending_warp;
    Touch pending_touch;
};

static Expression *expression_in(const json_t *object, const char *key) {
    return string_in(object, key) ? expression_parse(string_in(object, key), NULL) : NULL;
}

static Trap trap_from_json(const json_t *json) {
    const json_t *pace = json_object_get(json, "pace");
    return (Trap){
        .json = json,
        .event = (TrapEvent)number_in(json, "event"),
        .company = (Company)number_in(json, "company"),
        .who = thread_from_json(json_object_get(json, "who")),
        .block_rank = number_in(json, "block_rank"),
        .file = string_in(json, "path"),
        .line = (uint32_t)number_in(json, "line"),
        .deepest =
            json_object_get(json, "deepest") ? (uint32_t)number_in(json, "deepest") : UINT32_MAX,
        .after = (uint32_t)number_in(json, "after"),
        .before = (uint32_t)number_in(json, "before"),
        .earliest = {element_of(pace, 0), element_of(pace, 1)},
        .condition = expression_in(json, "condition"),
        .address = number_in(json, "address"),
        .size = number_in(json, "size"),
        .kinds = (flag_in(json, "reads") ? 1U << ACCESS_READ : 0) |
                 (flag_in(json, "writes") ? 1U << ACCESS_WRITE : 0) | 1U << ACCESS_ATOMIC,
        .prefers_last = flag_in(json, "last_lane"),
        .watched = expression_in(json, "expression"),
        .value = string_in(json, "value"),
        .needs_value = flag_in(json, "needs_value"),
        .level = (uint32_t)number_in(json, "level"),
        .function = string_in(json, "function"),
    };
}

static void trap_clear(void *data) {
    Trap *trap = data;
    g_clear_pointer(&trap->condition, expression_free);
    g_clear_pointer(&trap->watched, expression_free);
}

Traps *traps_new(json_t *list, json_t *allocations) {
    Traps *traps = g_new(Traps, 1);
    *traps = (Traps){g_array_new(false, false, sizeof(Trap)), json_incref(list),
                     .allocations = json_incref(allocations)};
    g_array_set_clear_func(traps->all, trap_clear);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const Trap trap = trap_from_json(json_array_get(list, i));
        g_array_append_val(traps->all, trap);
    }
    return traps;
}

void traps_free(Traps *traps) {
    g_array_unref(traps->all);
    json_decref(traps->list);
    json_decref(traps->allocations);
    g_free(traps);
}

#define FOR_TRAPS(trap, traps)                                \
    for (const Trap *trap = (const Trap *)(traps)->all->data; \
         (trap) < (const Trap *)(traps)->all->data + (traps)->all->len; (trap)++)

bool traps_may_spring(const Traps *traps, const Checkpoint *next) {
    FOR_TRAPS(trap, traps) {
        const bool is_still_ahead =
            trap->company >= COMPANY_BLOCK && trap->event != TRAP_ELSEWHERE && next &&
            next->grid == trap->who.grid && next->blocks_seen <= trap->block_rank;
        if (!is_still_ahead)
            return true;
    }
    return false;
}

bool traps_need_every_step(const Traps *traps) {
    FOR_TRAPS(trap, traps)
    if (trap->event == TRAP_INSTRUCTION || trap->event == TRAP_OWN_INSTRUCTION ||
        trap->event == TRAP_BARRIER)
        return true;
    return traps->pending_warp;
}

// The lanes of the warp that the trap is set for.
static LaneMask company_in(const Trap *trap, const Warp *warp) {
    const ThreadId *who = &trap->who;
    if ((trap->company >= COMPANY_GRID && warp->block->grid->serial != who->grid) ||
        (trap->company >= COMPANY_BLOCK && !block_is(warp->block, who->grid, who->block)) ||
        (trap->company >= COMPANY_WARP && warp->index != who->thread / WARP_SIZE))
        return 0;
    return trap->company == COMPANY_THREAD ? LANE_BITS[who->thread % WARP_SIZE] : ALL_LANES;
}

// Whether those whom a step follows have yet to begin, or have finished. A block that keeps in step
// is there until no warp has more lines to show.
static bool is_absent(const Trap *trap, const Step *step) {
    if (trap->company == COMPANY_GRID)
        return step->warp->block->grid->serial != trap->who.grid;
    const BlockTrack *block = tracker_block(trap->who.grid, trap->who.block);
    if (!block)
        return true;
    const uint32_t index = trap->who.thread / WARP_SIZE;
    const LaneMask lanes =
        trap->company == COMPANY_THREAD ? LANE_BITS[trap->who.thread % WARP_SIZE] : ALL_LANES;
    const bool is_alive = block->block->warps[index].alive & lanes;
    if (trap->company != COMPANY_BLOCK)
        return !is_alive || !(block->warps[index].begun & lanes);
    return !is_alive && pace_compare(step->track->pace, block->warps[index].pace) > 0;
}

static bool starts_ptx(const Path *path) {
    return path->next == path->frame->function->code->instructions ||
           path->next[-1].ptx != path->next->ptx;
}

static bool is_barrier(const char *opcode) {
    return g_str_has_prefix(opcode, "bar") && !g_str_has_prefix(opcode, "bar.warp");
}

static LaneMask lanes_at_event(const Trap *trap, const Step *step) {
    const Path *path = step->path;
    switch (trap->event) {
    case TRAP_LINE:
    case TRAP_CHANGE:
        return step->entering ? step->entering & company_in(trap, step->warp) : 0;
    case TRAP_OPENING:
        return step->opening ? step->opening & company_in(trap, step->warp) : 0;
    case TRAP_ELSEWHERE:
        return step->entering && is_absent(trap, step) ? step->entering : 0;
    case TRAP_INSTRUCTION:
        return starts_ptx(path) ? path->lanes & company_in(trap, step->warp) : 0;
    case TRAP_OWN_INSTRUCTION:
        return step->track->key && starts_ptx(path) ? path->lanes & company_in(trap, step->warp)
                                                    : 0;
    case TRAP_BARRIER:
        return is_barrier(path->next->ptx->opcode) && starts_ptx(path)
                   ? path->lanes & company_in(trap, step->warp)
                   : 0;
    case TRAP_ACCESS:
        break;
    }
    return 0;
}

static bool is_in_place(const Trap *trap, const Step *step) {
    if (step->track->level > trap->deepest || pace_compare(step->track->pace, trap->earliest) < 0)
        return false;
    const bool has_bound = (trap->after || trap->before) && step->track->level == trap->deepest;
    if (trap->line == 0 && !has_bound)
        return true;
    const SourcePlace place = frame_place(step->path->frame, step->path->next);
    if (has_bound)
        return trap->after ? place.line > trap->after : place.line < trap->before;
    if (place.line != trap->line)
        return false;
    g_autofree char *path = g_utf8_make_valid(place.file, -1);
    return g_strcmp0(path, trap->file) == 0;
}

// A variable that is out of scope has not changed, and its namesake in another call is not it.
static bool has_changed(const Trap *trap, const Standpoint *standpoint) {
    if (source_level_of(standpoint->frame, standpoint->instruction) != trap->level)
        return false;
    g_autofree char *value = expression_text(trap->watched, standpoint, NULL);
    if (!value || g_strcmp0(value, trap->value) == 0 || (trap->needs_value && *value == '<'))
        return false;
    g_autofree char *function = source_function_of(standpoint->frame, standpoint->instruction);
    return g_strcmp0(function, trap->function) == 0;
}

static bool catches_lane(const Trap *trap, const Standpoint *standpoint, Catch *caught) {
    g_autoptr(GError) error = NULL;
    if ((trap->watched && !has_changed(trap, standpoint)) ||
        (trap->condition && !expression_holds(trap->condition, standpoint, &error) && !error))
        return false;
    *caught = (Catch){trap->json, thread_of(standpoint->warp, standpoint->lane),
                      .error = error ? g_strdup(error->message) : NULL};
    return true;
}

// The focus stays where it is if it can, and otherwise goes to the first lane that will do.
static Catch try_lanes(const Trap *trap, Standpoint standpoint, LaneMask lanes) {
    const ThreadId *who = &trap->who;
    Catch caught = {0};
    standpoint.lane = who->thread % WARP_SIZE;
    if (lanes_have(lanes, standpoint.lane) && standpoint.warp->index == who->thread / WARP_SIZE &&
        block_is(standpoint.warp->block, who->grid, who->block) &&
        catches_lane(trap, &standpoint, &caught))
        return caught;
    FOR_ACTIVE_LANES(lane, lanes) {
        standpoint.lane = lane;
        if (catches_lane(trap, &standpoint, &caught))
            break;
    }
    return caught;
}

static Standpoint standpoint_at(const Traps *traps, const Step *step) {
    return (Standpoint){step->warp, step->path->frame, step->path->next, 0, traps->allocations};
}

Catch traps_try_step(Traps *traps, const Step *step) {
    FOR_TRAPS(trap, traps) {
        const LaneMask lanes = lanes_at_event(trap, step);
        if (lanes == 0 || !is_in_place(trap, step))
            continue;
        const Catch caught = try_lanes(trap, standpoint_at(traps, step), lanes);
        if (caught.trap)
            return caught;
    }
    return (Catch){0};
}

static bool overlaps(const Trap *trap, uint64_t address, uint64_t size) {
    return address < trap->address + trap->size && trap->address < address + size;
}

static bool is_set_for(const Trap *trap, AccessKind kind) {
    return trap->event == TRAP_ACCESS && (trap->kinds & 1U << kind);
}

// Of several lanes that store to one place, the last prevails.
static LaneMask lanes_touching(const Trap *trap, const Warp *warp, const Touch *touch) {
    LaneMask touching = 0;
    FOR_ACTIVE_LANES(lane, touch->lanes & company_in(trap, warp))
        if (overlaps(trap, touch->addresses[lane], touch->size))
            touching = trap->prefers_last ? LANE_BITS[lane] : touching | LANE_BITS[lane];
    return touching;
}

static Catch try_touch(const Trap *trap, Standpoint standpoint, const Touch *touch) {
    Catch caught = try_lanes(trap, standpoint, lanes_touching(trap, standpoint.warp, touch));
    if (caught.trap) {
        caught.address = MAX(touch->addresses[caught.thread.thread % WARP_SIZE], trap->address);
        caught.kind = touch->kind;
    }
    return caught;
}

Catch traps_try_touch(Traps *traps, const Warp *warp, const Touch *touch) {
    FOR_TRAPS(trap, traps) {
        if (!is_set_for(trap, touch->kind) || lanes_touching(trap, warp, touch) == 0)
            continue;
        if (!trap->condition)
            return try_touch(trap, (Standpoint){.warp = warp}, touch);
        traps->pending_warp = warp;
        traps->pending_touch = *touch;
    }
    return (Catch){0};
}

Catch traps_try_pending(Traps *traps, const Step *step) {
    const Warp *warp = g_steal_pointer(&traps->pending_warp);
    if (!warp || warp != step->warp)
        return (Catch){0};
    FOR_TRAPS(trap, traps) {
        const Catch caught =
            is_set_for(trap, traps->pending_touch.kind)
                ? try_touch(trap, standpoint_at(traps, step), &traps->pending_touch)
                : (Catch){0};
        if (caught.trap)
            return caught;
    }
    return (Catch){0};
}

Catch traps_try_deed(const Traps *traps, const Deed *deed) {
    const Sweep *sweep = &deed->sweep;
    FOR_TRAPS(trap, traps) {
        if (!is_set_for(trap, sweep->kind) || trap->company > COMPANY_ALL || trap->condition)
            continue;
        for (uint64_t row = 0; row < sweep->height; row++) {
            const uint64_t start = sweep->address + row * sweep->pitch;
            if (overlaps(trap, start, sweep->width))
                return (Catch){trap->json, .address = MAX(start, trap->address),
                               .kind = sweep->kind, .deed = deed};
        }
    }
    return (Catch){0};
}

json_t *catch_to_json(const Catch *caught, Instant instant) {
    const Deed *deed = caught->deed;
    return json_pack("{sI sI so sI sb ss* ss* si}", "instant", (json_int_t)instant, "tag",
                     (json_int_t)number_in(caught->trap, "tag"), "thread",
                     thread_to_json(caught->thread), "address", (json_int_t)caught->address,
                     "writes", caught->kind != ACCESS_READ, "complaint", caught->error, "api",
                     deed ? deed->api : NULL, "site", deed ? (int)deed->site : 0);
}
