#include "debugger/session/points.h"

#include <inttypes.h>

#include "debugger/session/places.h"
#include "debugger/session/position.h"

enum { MOST_POINTS = 1000 };

typedef struct {
    Point point;
    json_t *traps; // an array
} Entry;

static void entry_free(void *data) {
    Entry *entry = data;
    json_decref(entry->traps);
    g_free(entry);
}

GPtrArray *points_new(void) {
    return g_ptr_array_new_with_free_func(entry_free);
}

const GPtrArray *debug_points(const DebugSession *session) {
    return session->points;
}

static Entry *entry_numbered(const DebugSession *session, unsigned number, GError **error) {
    for (guint i = 0; i < session->points->len; i++)
        if (((Entry *)session->points->pdata[i])->point.number == number)
            return session->points->pdata[i];
    debug_refuse(error, "There is no breakpoint or watchpoint numbered %u.", number);
    return NULL;
}

const Point *debug_point_numbered(const DebugSession *session, unsigned number, GError **error) {
    const Entry *entry = entry_numbered(session, number, error);
    return entry ? &entry->point : NULL;
}

static bool suits(DebugSession *session, const json_t *traps, const char *condition,
                  GError **error) {
    if (!condition)
        return true;
    if (json_array_size(traps) == 0)
        return debug_refuse(error,
                            "A breakpoint at a CUDA call takes no condition, since the debugger "
                            "does not see the host's variables.");
    json_auto_t *answer =
        position_ask(session, &session->position,
                     json_pack("{ss ss}", "ask", "syntax", "expression", condition), error);
    return answer;
}

static const Point *add(DebugSession *session, Point point, json_t *traps, GError **error) {
    if (session->points->len == MOST_POINTS) {
        debug_refuse(error, "There are %d breakpoints and watchpoints already. Delete some.",
                     MOST_POINTS);
        return NULL;
    }
    if (!suits(session, traps, point.condition, error))
        return NULL;
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){point, json_incref(traps)};
    entry->point.number = ++session->points_made;
    entry->point.expression = run_result_keep(session->run, point.expression);
    entry->point.condition = run_result_keep(session->run, point.condition);
    entry->point.is_enabled = true;
    g_ptr_array_add(session->points, entry);
    return &entry->point;
}

const Point *debug_break(DebugSession *session, const char *where, const char *condition,
                         GError **error) {
    g_auto(Target) target = {0};
    if (!target_named(session, where, &target, error))
        return NULL;
    return add(session, (Point){.kind = POINT_BREAK, .place = target.place, .condition = condition},
               target.traps, error);
}

static json_t *ask_about(DebugSession *session, const Position *position, const char *ask,
                         const char *expression, size_t frame, GError **error) {
    return position_ask(
        session, position,
        json_pack("{ss ss* sI}", "ask", ask, "expression", expression, "frame", (json_int_t)frame),
        error);
}

// The focused thread's calls, from the innermost; NULL if it has none.
static json_t *frames_at(DebugSession *session, const Position *position) {
    json_auto_t *answer = ask_about(session, position, "backtrace", NULL, 0, NULL);
    return json_incref(json_object_get(answer, "frames"));
}

// What it is now is what a change is measured against, in either direction.
static void note_value(DebugSession *session, json_t *trap) {
    const ThreadId who = thread_from_json(json_object_get(trap, "who"));
    Position position;
    if (!position_find(session, session->position.stop.moment, who, FOLLOW_THREAD, &position,
                       NULL) ||
        !position.has_focus || !same_block(position.focus, who))
        return;
    json_auto_t *frames = frames_at(session, &position);
    const size_t frame = json_array_size(frames) - 1 - number_in(trap, "level");
    if (g_strcmp0(string_in(json_array_get(frames, frame), "function"),
                  string_in(trap, "function")) != 0)
        return;
    json_auto_t *answer =
        ask_about(session, &position, "value", string_in(trap, "expression"), frame, NULL);
    if (answer)
        json_object_set(trap, "value", json_object_get(answer, "text"));
}

// A thread's own variable is known by its name, and by the call that it belongs to.
static json_t *trap_for_change(DebugSession *session, const char *expression, unsigned frame) {
    json_auto_t *frames = frames_at(session, &session->position);
    json_t *trap = trap_new(session, TRAP_CHANGE, COMPANY_THREAD, session->position.focus);
    json_object_set_new(trap, "expression", json_string(expression));
    json_object_set(trap, "function", json_object_get(json_array_get(frames, frame), "function"));
    set_number(trap, "level", json_array_size(frames) - 1 - frame);
    note_value(session, trap);
    return trap;
}

json_t *points_trap_for(DebugSession *session, const char *expression, unsigned frame,
                        PointKind kind, GError **error) {
    json_auto_t *location =
        ask_about(session, &session->position, "locate", expression, frame, error);
    if (!location)
        return NULL;
    const ThreadId focus = session->position.focus;
    const bool is_shared = g_strcmp0(string_in(location, "space"), "shared") == 0;
    if (is_shared || g_strcmp0(string_in(location, "space"), "global") == 0) {
        json_t *trap =
            trap_new(session, TRAP_ACCESS, is_shared ? COMPANY_BLOCK : COMPANY_ALL, focus);
        json_object_set(trap, "location", location);
        return trap_on(trap, number_in(location, "address"), number_in(location, "size"), kind);
    }
    if (kind != POINT_WRITE) {
        debug_refuse(error,
                     "%s belongs to one thread, and only its changes can be watched. Reads can be "
                     "watched in global and shared memory.",
                     expression);
        return NULL;
    }
    return trap_for_change(session, expression, frame);
}

const Point *debug_watch(DebugSession *session, PointKind kind, const char *expression,
                         unsigned frame, const char *condition, GError **error) {
    json_auto_t *traps = json_pack("[o]", points_trap_for(session, expression, frame, kind, error));
    return traps ? add(session,
                       (Point){.kind = kind, .expression = expression, .condition = condition},
                       traps, error)
                 : NULL;
}

bool debug_point_set_condition(DebugSession *session, unsigned number, const char *condition,
                               GError **error) {
    Entry *entry = entry_numbered(session, number, error);
    if (!entry || !suits(session, entry->traps, condition, error))
        return false;
    entry->point.condition = run_result_keep(session->run, condition);
    return true;
}

bool debug_point_enable(DebugSession *session, unsigned number, bool enabled, GError **error) {
    Entry *entry = entry_numbered(session, number, error);
    if (entry)
        entry->point.is_enabled = enabled;
    return entry;
}

bool debug_point_delete(DebugSession *session, unsigned number, GError **error) {
    Entry *entry = entry_numbered(session, number, error);
    return entry && g_ptr_array_remove(session->points, entry);
}

json_t *points_traps(DebugSession *session, Company company, Direction direction) {
    json_t *traps = json_array();
    for (guint i = 0; i < session->points->len; i++) {
        const Entry *entry = session->points->pdata[i];
        for (size_t j = 0; entry->point.is_enabled && j < json_array_size(entry->traps); j++) {
            json_t *model = json_array_get(entry->traps, j);
            if (number_in(model, "event") == TRAP_CHANGE)
                note_value(session, model);
            json_t *trap = json_copy(model);
            set_number(trap, "tag", entry->point.number);
            json_object_set_new(trap, "needs_value", json_boolean(direction == FORWARDS));
            if (entry->point.condition)
                json_object_set_new(trap, "condition", json_string(entry->point.condition));
            if (entry->point.kind == POINT_BREAK)
                trap_set_company(session, trap, company,
                                 company == COMPANY_ALL ? session->position.focus
                                                        : session->position.followed.thread);
            json_array_append_new(traps, trap);
        }
    }
    return traps;
}

unsigned points_at_call(const DebugSession *session, const Call *call) {
    for (guint i = 0; call && i < session->points->len; i++) {
        const Entry *entry = session->points->pdata[i];
        if (entry->point.is_enabled && json_array_size(entry->traps) == 0 &&
            place_equal(entry->point.place, call->place))
            return entry->point.number;
    }
    return 0;
}

static const char *value_at(DebugSession *session, const Position *position,
                            const char *expression) {
    json_auto_t *answer = ask_about(session, position, "value", expression, 0, NULL);
    return answer ? run_result_keep(session->run, string_in(answer, "text")) : "<not available>";
}

// As gdb does, a stop on the way forwards comes after the access, and on the way back before it.
static bool arrive_at_access(DebugSession *session, const Entry *entry, const Catch *caught,
                             Direction direction, GError **error) {
    const json_t *location = json_object_get(json_array_get(entry->traps, 0), "location");
    const uint64_t size = MAX(number_in(location, "element_size"), 1);
    const uint64_t index = (caught->address - number_in(location, "address")) / size;
    g_autofree char *cell = g_strdup_printf("*(%s *)0x%" PRIx64, string_in(location, "element"),
                                            number_in(location, "address") + index * size);
    g_autofree char *what =
        number_in(location, "size") > size
            ? g_strdup_printf("element %" PRIu64 " of %s", index, entry->point.expression)
            : g_strdup(entry->point.expression);
    const char *verb = caught->writes ? "writes" : "reads";

    const bool goes_on =
        !caught->api && caught->moment + 1 < search_horizon(session, caught->moment);
    Position before;
    Position after;
    if (!position_find(session, caught->moment, caught->thread, FOLLOW_THREAD, &before, error) ||
        !position_find(session, caught->moment + goes_on, caught->thread, FOLLOW_THREAD, &after,
                       error) ||
        !position_take(session, (direction == FORWARDS ? after : before).stop.moment,
                       caught->thread, error))
        return false;
    position_note(
        session, "On line %u, %s %s %s.", caught->api ? caught->place.line : before.stop.place.line,
        caught->api ? caught->api : position_name_thread(session, &before, caught->thread), verb,
        what);
    if (caught->writes && goes_on)
        position_note(session, "Old value = %s\nNew value = %s", value_at(session, &before, cell),
                      value_at(session, &after, cell));
    else
        position_note(session, "Value = %s", value_at(session, &after, cell));
    return true;
}

static bool arrive_at_change(DebugSession *session, const Entry *entry, const Catch *caught,
                             Direction direction, GError **error) {
    if (!position_take(session, caught->moment, caught->thread, error))
        return false;
    const char *left = string_in(json_array_get(entry->traps, 0), "value");
    const char *found = value_at(session, &session->position, entry->point.expression);
    left = left ? left : "<not available>";
    position_note(session, "%s %s.\nOld value = %s\nNew value = %s", entry->point.expression,
                  direction == FORWARDS ? "has changed" : "changes on this line",
                  direction == FORWARDS ? left : found, direction == FORWARDS ? found : left);
    return true;
}

bool points_arrive(DebugSession *session, const Catch *caught, Direction direction,
                   GError **error) {
    const Entry *entry = entry_numbered(session, (unsigned)caught->tag, error);
    if (!entry)
        return false;
    const TrapEvent event = (TrapEvent)number_in(json_array_get(entry->traps, 0), "event");
    const bool has_arrived =
        event == TRAP_ACCESS   ? arrive_at_access(session, entry, caught, direction, error)
        : event == TRAP_CHANGE ? arrive_at_change(session, entry, caught, direction, error)
                               : position_take(session, caught->moment, caught->thread, error);
    if (!has_arrived)
        return false;
    session->position.stop.reason = STOP_BREAKPOINT;
    session->position.stop.point = entry->point.number;
    if (caught->complaint)
        position_note(session, "The condition \"%s\" cannot be tested here. %s",
                      entry->point.condition, caught->complaint);
    return true;
}
