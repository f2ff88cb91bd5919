#include "debugger/replay/stop_condition.h"

#include "debugger/frames/source_line.h"
#include "debugger/protocol/protocol.h"
#include "debugger/queries/inspect.h"
#include "debugger/replay/message.h"

typedef struct {
    const json_t *json;
    StopEvent event;
    ThreadScope scope;
    ReplayThread anchor;
    uint64_t block_rank;

    const char *file;
    uint32_t line; // 0 for any
    uint32_t deepest;
    uint32_t after, before; // at that level, the lines that it lies between; 0 for any
    WarpProgress earliest;
    Expression *predicate;

    uint64_t address;
    uint64_t size;
    uint32_t kinds; // a bit for each AccessKind
    bool prefers_last;

    Expression *watched;
    const char *value;
    bool needs_value;     // to lose its value, as at a new turn of its loop, is no change
    uint32_t level;       // of the call that it belongs to
    const char *function; // likewise
} StopCondition;

struct StopConditions {
    GArray *all; // of StopCondition
    json_t *list;
    json_t *allocations;

    // A watchpoint's condition is about the new value, so it waits for the next step.
    const Warp *pending_warp;
    RecordedAccess pending_access;
};

static Expression *expression_in(const json_t *object, const char *key) {
    return string_in(object, key) ? expression_parse(string_in(object, key), NULL) : NULL;
}

static StopCondition condition_from_json(const json_t *json) {
    const json_t *progress = json_object_get(json, "pace");
    return (StopCondition){
        .json = json,
        .event = (StopEvent)number_in(json, "event"),
        .scope = (ThreadScope)number_in(json, "company"),
        .anchor = thread_from_json(json_object_get(json, "who")),
        .block_rank = number_in(json, "block_rank"),
        .file = string_in(json, "path"),
        .line = (uint32_t)number_in(json, "line"),
        .deepest =
            json_object_get(json, "deepest") ? (uint32_t)number_in(json, "deepest") : UINT32_MAX,
        .after = (uint32_t)number_in(json, "after"),
        .before = (uint32_t)number_in(json, "before"),
        .earliest = {element_of(progress, 0), element_of(progress, 1)},
        .predicate = expression_in(json, "condition"),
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

static void condition_clear(void *data) {
    StopCondition *condition = data;
    g_clear_pointer(&condition->predicate, expression_free);
    g_clear_pointer(&condition->watched, expression_free);
}

StopConditions *stop_conditions_new(json_t *list, json_t *allocations) {
    StopConditions *conditions = g_new(StopConditions, 1);
    *conditions = (StopConditions){g_array_new(false, false, sizeof(StopCondition)),
                                   json_incref(list), .allocations = json_incref(allocations)};
    g_array_set_clear_func(conditions->all, condition_clear);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const StopCondition condition = condition_from_json(json_array_get(list, i));
        g_array_append_val(conditions->all, condition);
    }
    return conditions;
}

void stop_conditions_free(StopConditions *conditions) {
    g_array_unref(conditions->all);
    json_decref(conditions->list);
    json_decref(conditions->allocations);
    g_free(conditions);
}

#define FOR_CONDITIONS(condition, conditions)                                                   \
    for (const StopCondition *condition = (const StopCondition *)(conditions)->all->data;       \
         (condition) < (const StopCondition *)(conditions)->all->data + (conditions)->all->len; \
         (condition)++)

bool stop_conditions_may_match(const StopConditions *conditions, const Checkpoint *next) {
    FOR_CONDITIONS(condition, conditions) {
        const bool is_still_ahead = condition->scope >= THREAD_SCOPE_BLOCK &&
                                    condition->event != STOP_EVENT_OUTSIDE_SCOPE && next &&
                                    next->grid == condition->anchor.grid &&
                                    next->blocks_seen <= condition->block_rank;
        if (!is_still_ahead)
            return true;
    }
    return false;
}

bool stop_conditions_need_every_step(const StopConditions *conditions) {
    FOR_CONDITIONS(condition, conditions)
    if (condition->event == STOP_EVENT_INSTRUCTION ||
        condition->event == STOP_EVENT_USER_INSTRUCTION || condition->event == STOP_EVENT_BARRIER)
        return true;
    return conditions->pending_warp;
}

// The lanes of the warp that the condition applies to.
static LaneMask lanes_in_scope(const StopCondition *condition, const Warp *warp) {
    const ReplayThread *anchor = &condition->anchor;
    if ((condition->scope >= THREAD_SCOPE_GRID && warp->block->grid->serial != anchor->grid) ||
        (condition->scope >= THREAD_SCOPE_BLOCK &&
         !block_is(warp->block, anchor->grid, anchor->block)) ||
        (condition->scope >= THREAD_SCOPE_WARP && warp->index != anchor->thread / WARP_SIZE))
        return 0;
    return condition->scope == THREAD_SCOPE_THREAD ? LANE_BITS[anchor->thread % WARP_SIZE]
                                                   : ALL_LANES;
}

// Whether the threads in scope have yet to begin, or have finished. A block that is shown in
// lockstep has not finished until no warp has more lines to show.
static bool is_scope_inactive(const StopCondition *condition, const ReplayStep *step) {
    if (condition->scope == THREAD_SCOPE_GRID)
        return step->warp->block->grid->serial != condition->anchor.grid;
    const BlockTrack *block = tracker_block(condition->anchor.grid, condition->anchor.block);
    if (!block)
        return true;
    const uint32_t index = condition->anchor.thread / WARP_SIZE;
    const LaneMask lanes = condition->scope == THREAD_SCOPE_THREAD
                               ? LANE_BITS[condition->anchor.thread % WARP_SIZE]
                               : ALL_LANES;
    const bool is_alive = block->block->warps[index].alive & lanes;
    if (condition->scope != THREAD_SCOPE_BLOCK)
        return !is_alive || !(block->warps[index].begun & lanes);
    return !is_alive && progress_compare(step->track->progress, block->warps[index].progress) > 0;
}

static bool starts_ptx(const Path *path) {
    return path->next == path->frame->function->code->instructions ||
           path->next[-1].ptx != path->next->ptx;
}

static bool is_barrier(const char *opcode) {
    return g_str_has_prefix(opcode, "bar") && !g_str_has_prefix(opcode, "bar.warp");
}

static LaneMask lanes_at_event(const StopCondition *condition, const ReplayStep *step) {
    const Path *path = step->path;
    switch (condition->event) {
    case STOP_EVENT_LINE:
    case STOP_EVENT_CHANGE:
        return step->entering ? step->entering & lanes_in_scope(condition, step->warp) : 0;
    case STOP_EVENT_FUNCTION_ENTRY:
        return step->opening ? step->opening & lanes_in_scope(condition, step->warp) : 0;
    case STOP_EVENT_OUTSIDE_SCOPE:
        return step->entering && is_scope_inactive(condition, step) ? step->entering : 0;
    case STOP_EVENT_INSTRUCTION:
        return starts_ptx(path) ? path->lanes & lanes_in_scope(condition, step->warp) : 0;
    case STOP_EVENT_USER_INSTRUCTION:
        return step->track->key && starts_ptx(path)
                   ? path->lanes & lanes_in_scope(condition, step->warp)
                   : 0;
    case STOP_EVENT_BARRIER:
        return is_barrier(path->next->ptx->opcode) && starts_ptx(path)
                   ? path->lanes & lanes_in_scope(condition, step->warp)
                   : 0;
    case STOP_EVENT_ACCESS:
        break;
    }
    return 0;
}

static bool is_in_place(const StopCondition *condition, const ReplayStep *step) {
    if (step->track->level > condition->deepest ||
        progress_compare(step->track->progress, condition->earliest) < 0)
        return false;
    const bool has_bound =
        (condition->after || condition->before) && step->track->level == condition->deepest;
    if (condition->line == 0 && !has_bound)
        return true;
    const SourcePlace place = frame_place(step->path->frame, step->path->next);
    if (has_bound)
        return condition->after ? place.line > condition->after : place.line < condition->before;
    if (place.line != condition->line)
        return false;
    g_autofree char *path = g_utf8_make_valid(place.file, -1);
    return g_strcmp0(path, condition->file) == 0;
}

// A variable that is out of scope has not changed, and one of the same name in another call is a
// different variable.
static bool has_changed(const StopCondition *condition, const StoppedThread *stopped) {
    if (source_level_of(stopped->frame, stopped->instruction) != condition->level)
        return false;
    g_autofree char *value = expression_text(condition->watched, stopped, NULL);
    if (!value || g_strcmp0(value, condition->value) == 0 ||
        (condition->needs_value && *value == '<'))
        return false;
    g_autofree char *function = source_function_of(stopped->frame, stopped->instruction);
    return g_strcmp0(function, condition->function) == 0;
}

static bool matches_lane(const StopCondition *condition, const StoppedThread *stopped,
                         StopHit *hit) {
    g_autoptr(GError) error = NULL;
    if ((condition->watched && !has_changed(condition, stopped)) ||
        (condition->predicate && !expression_holds(condition->predicate, stopped, &error) &&
         !error))
        return false;
    *hit = (StopHit){condition->json, thread_of(stopped->warp, stopped->lane),
                     .error = error ? g_strdup(error->message) : NULL};
    return true;
}

// The focus stays where it is if it can, and otherwise goes to the first lane that will do.
static StopHit match_lanes(const StopCondition *condition, StoppedThread stopped, LaneMask lanes) {
    const ReplayThread *anchor = &condition->anchor;
    StopHit hit = {0};
    stopped.lane = anchor->thread % WARP_SIZE;
    if (lanes_have(lanes, stopped.lane) && stopped.warp->index == anchor->thread / WARP_SIZE &&
        block_is(stopped.warp->block, anchor->grid, anchor->block) &&
        matches_lane(condition, &stopped, &hit))
        return hit;
    FOR_ACTIVE_LANES(lane, lanes) {
        stopped.lane = lane;
        if (matches_lane(condition, &stopped, &hit))
            break;
    }
    return hit;
}

static StoppedThread stopped_thread_at(const StopConditions *conditions, const ReplayStep *step) {
    return (StoppedThread){step->warp, step->path->frame, step->path->next, 0,
                           conditions->allocations};
}

StopHit stop_conditions_match_step(StopConditions *conditions, const ReplayStep *step) {
    FOR_CONDITIONS(condition, conditions) {
        const LaneMask lanes = lanes_at_event(condition, step);
        if (lanes == 0 || !is_in_place(condition, step))
            continue;
        const StopHit hit = match_lanes(condition, stopped_thread_at(conditions, step), lanes);
        if (hit.condition)
            return hit;
    }
    return (StopHit){0};
}

static bool overlaps(const StopCondition *condition, uint64_t address, uint64_t size) {
    return address < condition->address + condition->size && condition->address < address + size;
}

static bool watches_kind(const StopCondition *condition, AccessKind kind) {
    return condition->event == STOP_EVENT_ACCESS && (condition->kinds & 1U << kind);
}

// Of several lanes that store to one place, the last prevails.
static LaneMask lanes_accessing(const StopCondition *condition, const Warp *warp,
                                const RecordedAccess *access) {
    LaneMask accessing = 0;
    FOR_ACTIVE_LANES(lane, access->lanes & lanes_in_scope(condition, warp))
        if (overlaps(condition, access->addresses[lane], access->size))
            accessing = condition->prefers_last ? LANE_BITS[lane] : accessing | LANE_BITS[lane];
    return accessing;
}

static StopHit match_access(const StopCondition *condition, StoppedThread stopped,
                            const RecordedAccess *access) {
    StopHit hit = match_lanes(condition, stopped, lanes_accessing(condition, stopped.warp, access));
    if (hit.condition) {
        hit.address = MAX(access->addresses[hit.thread.thread % WARP_SIZE], condition->address);
        hit.kind = access->kind;
    }
    return hit;
}

StopHit stop_conditions_match_access(StopConditions *conditions, const Warp *warp,
                                     const RecordedAccess *access) {
    FOR_CONDITIONS(condition, conditions) {
        if (!watches_kind(condition, access->kind) || lanes_accessing(condition, warp, access) == 0)
            continue;
        if (!condition->predicate)
            return match_access(condition, (StoppedThread){.warp = warp}, access);
        conditions->pending_warp = warp;
        conditions->pending_access = *access;
    }
    return (StopHit){0};
}

StopHit stop_conditions_match_pending(StopConditions *conditions, const ReplayStep *step) {
    const Warp *warp = g_steal_pointer(&conditions->pending_warp);
    if (!warp || warp != step->warp)
        return (StopHit){0};
    FOR_CONDITIONS(condition, conditions) {
        const StopHit hit = watches_kind(condition, conditions->pending_access.kind)
                                ? match_access(condition, stopped_thread_at(conditions, step),
                                               &conditions->pending_access)
                                : (StopHit){0};
        if (hit.condition)
            return hit;
    }
    return (StopHit){0};
}

StopHit stop_conditions_match_transfer(const StopConditions *conditions,
                                       const TransferRecord *transfer) {
    const MemoryRange *range = &transfer->range;
    FOR_CONDITIONS(condition, conditions) {
        if (!watches_kind(condition, range->kind) || condition->scope > THREAD_SCOPE_ALL ||
            condition->predicate)
            continue;
        for (uint64_t row = 0; row < range->height; row++) {
            const uint64_t start = range->address + row * range->pitch;
            if (overlaps(condition, start, range->width))
                return (StopHit){condition->json, .address = MAX(start, condition->address),
                                 .kind = range->kind, .transfer = transfer};
        }
    }
    return (StopHit){0};
}

json_t *stop_hit_to_json(const StopHit *hit, ReplayTime time) {
    const TransferRecord *transfer = hit->transfer;
    return json_pack("{sI sI so sI sb ss* ss* si}", "instant", (json_int_t)time, "tag",
                     (json_int_t)number_in(hit->condition, "tag"), "thread",
                     thread_to_json(hit->thread), "address", (json_int_t)hit->address, "writes",
                     hit->kind != ACCESS_READ, "complaint", hit->error, "api",
                     transfer ? transfer->api : NULL, "site", transfer ? (int)transfer->site : 0);
}
