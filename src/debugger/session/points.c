#include "debugger/session/points.h"

#include <inttypes.h>

#include "debugger/session/places.h"
#include "debugger/session/position.h"

enum { MOST_POINTS = 1000 };

typedef struct {
    Point point;
    json_t *stop_conditions; // an array
    LocateReply memory;      // that a watchpoint is on
} PointEntry;

static void entry_free(void *data) {
    PointEntry *entry = data;
    json_decref(entry->stop_conditions);
    g_free(entry);
}

GPtrArray *points_new(void) {
    return g_ptr_array_new_with_free_func(entry_free);
}

const GPtrArray *debug_points(const DebugSession *session) {
    return session->points;
}

static PointEntry *entry_numbered(const DebugSession *session, unsigned number, GError **error) {
    for (guint i = 0; i < session->points->len; i++)
        if (((PointEntry *)session->points->pdata[i])->point.number == number)
            return session->points->pdata[i];
    debug_refuse(error, "There is no breakpoint or watchpoint numbered %u.", number);
    return NULL;
}

const Point *debug_point_numbered(const DebugSession *session, unsigned number, GError **error) {
    const PointEntry *entry = entry_numbered(session, number, error);
    return entry ? &entry->point : NULL;
}

static bool check_condition(DebugSession *session, const json_t *stop_conditions,
                            const char *condition, GError **error) {
    if (!condition)
        return true;
    if (json_array_size(stop_conditions) == 0)
        return debug_refuse(error,
                            "A breakpoint at a CUDA call takes no condition, since the debugger "
                            "does not see the host's variables.");
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    return debug_reply_ok(debug_query_syntax(queries, condition), error);
}

static const Point *add(DebugSession *session, PointEntry model, GError **error) {
    if (session->points->len == MOST_POINTS) {
        debug_refuse(error, "There are %d breakpoints and watchpoints already. Delete some.",
                     MOST_POINTS);
        return NULL;
    }
    if (!check_condition(session, model.stop_conditions, model.point.condition, error))
        return NULL;
    PointEntry *entry = g_new(PointEntry, 1);
    *entry = model;
    json_incref(entry->stop_conditions);
    entry->point.number = ++session->points_made;
    entry->point.expression = run_result_intern(session->run, model.point.expression);
    entry->point.condition = run_result_intern(session->run, model.point.condition);
    entry->point.is_enabled = true;
    g_ptr_array_add(session->points, entry);
    return &entry->point;
}

const Point *debug_break(DebugSession *session, const char *where, const char *condition,
                         GError **error) {
    g_auto(BreakTarget) target = {0};
    if (!target_named(session, where, &target, error))
        return NULL;
    const Point point = {.kind = POINT_BREAK, .place = target.place, .condition = condition};
    return add(session, (PointEntry){point, .stop_conditions = target.stop_conditions}, error);
}

static const char *function_of(const BacktraceReply *backtrace, size_t frame) {
    return frame < backtrace->count ? backtrace->frames[frame].function : NULL;
}

// A change is measured against the present value, in either direction.
static void note_value(DebugSession *session, json_t *stop_condition) {
    const GridThread who = thread_from_json(json_object_get(stop_condition, "who"));
    Position position;
    if (!position_find(session, session->position.stop.time, who, FOLLOW_THREAD, &position, NULL) ||
        !position.has_focus || !same_block(position.focus, who))
        return;
    g_autoptr(DebugQueries) queries = position_queries(session, &position);
    const BacktraceReply backtrace = debug_query_backtrace(queries);
    const size_t frame = backtrace.count - 1 - number_in(stop_condition, "level");
    if (g_strcmp0(function_of(&backtrace, frame), string_in(stop_condition, "function")) != 0)
        return;
    const ValueReply value = debug_query_value(
        queries, (QueryExpression){string_in(stop_condition, "expression"), .frame = frame});
    if (!value.error)
        json_object_set_new(stop_condition, "value", json_string(value.text));
}

// A thread's own variable is known by its name, and by the call that it belongs to.
static json_t *stop_condition_for_change(DebugSession *session, const char *expression,
                                         unsigned frame) {
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    const BacktraceReply backtrace = debug_query_backtrace(queries);
    json_t *stop_condition = stop_condition_new(session, STOP_EVENT_CHANGE, THREAD_SCOPE_THREAD,
                                                session->position.focus);
    json_object_set_new(stop_condition, "expression", json_string(expression));
    json_object_set_new(stop_condition, "function", json_string(function_of(&backtrace, frame)));
    set_number(stop_condition, "level", backtrace.count - 1 - frame);
    note_value(session, stop_condition);
    return stop_condition;
}

// Sets `memory`, whose strings then belong to the session.
static json_t *stop_condition_for(DebugSession *session, const char *expression, unsigned frame,
                                  PointKind kind, LocateReply *memory, GError **error) {
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    const LocateReply found =
        debug_query_locate(queries, (QueryExpression){expression, .frame = frame});
    if (!debug_reply_ok(found.error, error))
        return NULL;
    *memory = found;
    memory->element = run_result_intern(session->run, found.element);
    if (found.is_shared || found.is_global)
        return stop_condition_on(
            stop_condition_new(session, STOP_EVENT_ACCESS,
                               found.is_shared ? THREAD_SCOPE_BLOCK : THREAD_SCOPE_ALL,
                               session->position.focus),
            found.address, found.size, kind);
    if (kind != POINT_WRITE) {
        debug_refuse(error,
                     "%s belongs to one thread, and only its changes can be watched. Reads can be "
                     "watched in global and shared memory.",
                     expression);
        return NULL;
    }
    return stop_condition_for_change(session, expression, frame);
}

json_t *points_write_condition(DebugSession *session, const char *expression, unsigned frame,
                               GError **error) {
    return stop_condition_for(session, expression, frame, POINT_WRITE, &(LocateReply){0}, error);
}

const Point *debug_watch(DebugSession *session, PointKind kind, const char *expression,
                         unsigned frame, const char *condition, GError **error) {
    PointEntry entry = {.point = {.kind = kind, .expression = expression, .condition = condition}};
    json_auto_t *stop_conditions = json_pack(
        "[o]", stop_condition_for(session, expression, frame, kind, &entry.memory, error));
    entry.stop_conditions = stop_conditions;
    return stop_conditions ? add(session, entry, error) : NULL;
}

bool debug_point_set_condition(DebugSession *session, unsigned number, const char *condition,
                               GError **error) {
    PointEntry *entry = entry_numbered(session, number, error);
    if (!entry || !check_condition(session, entry->stop_conditions, condition, error))
        return false;
    entry->point.condition = run_result_intern(session->run, condition);
    return true;
}

bool debug_point_enable(DebugSession *session, unsigned number, bool enabled, GError **error) {
    PointEntry *entry = entry_numbered(session, number, error);
    if (entry)
        entry->point.is_enabled = enabled;
    return entry;
}

bool debug_point_delete(DebugSession *session, unsigned number, GError **error) {
    PointEntry *entry = entry_numbered(session, number, error);
    return entry && g_ptr_array_remove(session->points, entry);
}

json_t *points_stop_conditions(DebugSession *session, ThreadScope scope, Direction direction) {
    json_t *stop_conditions = json_array();
    for (guint i = 0; i < session->points->len; i++) {
        const PointEntry *entry = session->points->pdata[i];
        for (size_t j = 0; entry->point.is_enabled && j < json_array_size(entry->stop_conditions);
             j++) {
            json_t *model = json_array_get(entry->stop_conditions, j);
            if (number_in(model, "event") == STOP_EVENT_CHANGE)
                note_value(session, model);
            json_t *stop_condition = json_copy(model);
            set_number(stop_condition, "tag", entry->point.number);
            json_object_set_new(stop_condition, "needs_value", json_boolean(direction == FORWARDS));
            if (entry->point.condition)
                json_object_set_new(stop_condition, "condition",
                                    json_string(entry->point.condition));
            if (entry->point.kind == POINT_BREAK)
                stop_condition_set_scope(session, stop_condition, scope,
                                         scope == THREAD_SCOPE_ALL
                                             ? session->position.focus
                                             : session->position.followed.thread);
            json_array_append_new(stop_conditions, stop_condition);
        }
    }
    return stop_conditions;
}

unsigned points_at_call(const DebugSession *session, const Call *call) {
    for (guint i = 0; call && i < session->points->len; i++) {
        const PointEntry *entry = session->points->pdata[i];
        if (entry->point.is_enabled && json_array_size(entry->stop_conditions) == 0 &&
            place_equal(entry->point.place, call->place))
            return entry->point.number;
    }
    return 0;
}

static const char *value_at(DebugSession *session, const Position *position,
                            const char *expression) {
    g_autoptr(DebugQueries) queries = position_queries(session, position);
    const ValueReply value = debug_query_value(queries, (QueryExpression){.text = expression});
    return value.error ? "<not available>" : run_result_intern(session->run, value.text);
}

// As gdb does, a stop on the way forwards comes after the access, and on the way back before it.
static bool arrive_at_access(DebugSession *session, const PointEntry *entry, const SearchHit *hit,
                             Direction direction, GError **error) {
    const LocateReply *memory = &entry->memory;
    const uint64_t size = MAX(memory->element_size, 1);
    const uint64_t index = (hit->address - memory->address) / size;
    g_autofree char *cell =
        g_strdup_printf("*(%s *)0x%" PRIx64, memory->element, memory->address + index * size);
    g_autofree char *what = memory->size > size ? g_strdup_printf("element %" PRIu64 " of %s",
                                                                  index, entry->point.expression)
                                                : g_strdup(entry->point.expression);
    const char *action = hit->writes ? "writes" : "reads";

    const bool goes_on = !hit->api && hit->time + 1 < end_of_work(session, hit->time);
    Position before;
    Position after;
    if (!position_find(session, hit->time, hit->thread, FOLLOW_THREAD, &before, error) ||
        !position_find(session, hit->time + goes_on, hit->thread, FOLLOW_THREAD, &after, error) ||
        !position_go(session, (direction == FORWARDS ? after : before).stop.time, hit->thread,
                     error))
        return false;
    position_note(
        session, "On line %u, %s %s %s.", hit->api ? hit->place.line : before.stop.place.line,
        hit->api ? hit->api : position_name_thread(session, &before, hit->thread), action, what);
    if (hit->writes && goes_on)
        position_note(session, "Old value = %s\nNew value = %s", value_at(session, &before, cell),
                      value_at(session, &after, cell));
    else
        position_note(session, "Value = %s", value_at(session, &after, cell));
    return true;
}

static bool arrive_at_change(DebugSession *session, const PointEntry *entry, const SearchHit *hit,
                             Direction direction, GError **error) {
    if (!position_go(session, hit->time, hit->thread, error))
        return false;
    const char *left = string_in(json_array_get(entry->stop_conditions, 0), "value");
    const char *found = value_at(session, &session->position, entry->point.expression);
    left = left ? left : "<not available>";
    position_note(session, "%s %s.\nOld value = %s\nNew value = %s", entry->point.expression,
                  direction == FORWARDS ? "has changed" : "changes on this line",
                  direction == FORWARDS ? left : found, direction == FORWARDS ? found : left);
    return true;
}

bool points_arrive(DebugSession *session, const SearchHit *hit, Direction direction,
                   GError **error) {
    const PointEntry *entry = entry_numbered(session, (unsigned)hit->tag, error);
    if (!entry)
        return false;
    const StopEvent event =
        (StopEvent)number_in(json_array_get(entry->stop_conditions, 0), "event");
    const bool has_arrived =
        event == STOP_EVENT_ACCESS   ? arrive_at_access(session, entry, hit, direction, error)
        : event == STOP_EVENT_CHANGE ? arrive_at_change(session, entry, hit, direction, error)
                                     : position_go(session, hit->time, hit->thread, error);
    if (!has_arrived)
        return false;
    session->position.stop.reason = STOP_BREAKPOINT;
    session->position.stop.point = entry->point.number;
    if (hit->condition_error)
        position_note(session, "The condition \"%s\" cannot be tested here. %s",
                      entry->point.condition, hit->condition_error);
    return true;
}
