// The moves that run through the history, and that a breakpoint or a fault can cut short.
#include "debugger/session/ends.h"
#include "debugger/session/places.h"
#include "debugger/session/points.h"
#include "debugger/session/position.h"

// Which host events end a move.
typedef enum {
    HOST_STOP_NEVER,
    HOST_STOP_ALWAYS,
    HOST_STOP_AT_CALLS,
    HOST_STOP_AT_PLACE
} HostStops;

typedef struct {
    Direction direction;
    json_t *stop_conditions; // an array, of which run_plan takes ownership
    ThreadScope scope;       // that breakpoints apply to
    HostStops host_stop;
    Place place;
    uint64_t from;
    bool includes_from; // the time `from` counts too
} MovePlan;

static MovePlan plan_new(const DebugSession *session, Direction direction, ThreadScope scope,
                         HostStops host_stop) {
    return (MovePlan){direction, json_array(), scope, host_stop,
                      .from = session->position.stop.time};
}

static bool stops_at_host(const DebugSession *session, const MovePlan *plan,
                          const HostEvent *host) {
    return plan->host_stop == HOST_STOP_ALWAYS || points_at_call(session, host->call) ||
           (host->call && (plan->host_stop == HOST_STOP_AT_CALLS ||
                           (plan->host_stop == HOST_STOP_AT_PLACE &&
                            place_equal(host->call->place, plan->place))));
}

static const HostEvent *first_host_stop(const DebugSession *session, const MovePlan *plan) {
    const Timeline *timeline = session->timeline;
    const HostEvent *host = plan->includes_from
                                ? timeline_host_at(timeline, plan->from)
                                : timeline_host_after(timeline, plan->from, plan->direction);
    while (host && !stops_at_host(session, plan, host))
        host = timeline_host_after(timeline, host->time, plan->direction);
    return host;
}

// The time of the fault that stops the device, which is the first finding; or NEVER.
static uint64_t fault_ahead(const DebugSession *session, const MovePlan *plan) {
    const GArray *findings = session->run->findings;
    const Finding *fault = findings->len > 0 ? &g_array_index(findings, Finding, 0) : NULL;
    const Stop *stop = &session->position.stop;
    const TimelineFinding *record =
        fault && fault->fatal && stop->finding != fault && stop->reason != STOP_LAST
            ? timeline_finding(session->timeline, fault)
            : NULL;
    const bool is_ahead = record && plan->direction == FORWARDS &&
                          record->time < session->timeline->end &&
                          record->time >= plan->from + (record->thread.grid == 0);
    return is_ahead ? record->time : NEVER;
}

// The followed threads keep the focus, and so does their block if it is followed as a whole.
static bool arrive(DebugSession *session, const MovePlan *plan, const SearchHit *hit,
                   GError **error) {
    const Position left = session->position;
    const bool has_left = hit->tag == TAG_ELSEWHERE;
    const bool keeps_focus = plan->scope >= THREAD_SCOPE_WARP &&
                             same_block(hit->thread, left.focus) &&
                             (!has_left || left.stop.follow == FOLLOW_BLOCK);
    if (!position_go(session, hit->time, keeps_focus ? left.focus : hit->thread, error))
        return false;
    if (has_left && !keeps_focus && plan->scope >= THREAD_SCOPE_WARP)
        position_note(session,
                      plan->direction == FORWARDS ? "The kernel %s has finished for %s."
                                                  : "This is before the kernel %s began for %s.",
                      left.stop.kernel, position_name_thread(session, &left, left.focus));
    return true;
}

static bool stop_at_host(DebugSession *session, const HostEvent *host, GError **error) {
    if (!position_go(session, host->time, (GridThread){0}, error))
        return false;
    Stop *stop = &session->position.stop;
    stop->point = points_at_call(session, host->call);
    stop->reason = stop->point ? STOP_BREAKPOINT : STOP_ARRIVED;
    return true;
}

static bool run_plan(DebugSession *session, MovePlan plan, GError **error) {
    const HostEvent *host_stop = first_host_stop(session, &plan);
    const uint64_t limit = host_stop                    ? host_stop->time
                           : plan.direction == FORWARDS ? session->timeline->end
                                                        : 0;
    const uint64_t fault = fault_ahead(session, &plan);
    const TimeRange range = plan.direction == FORWARDS
                                ? (TimeRange){plan.from, MIN(limit, fault) + 1, FORWARDS,
                                              plan.includes_from ? NEVER : plan.from}
                                : time_range(limit, plan.from, BACKWARDS);
    json_t *stop_conditions = points_stop_conditions(session, plan.scope, plan.direction);
    json_array_extend(stop_conditions, plan.stop_conditions);
    json_decref(plan.stop_conditions);
    SearchHit hit;
    if (!search(session, stop_conditions, range, &hit, error))
        return false;
    session->has_moved = true;

    const bool is_the_fault = hit.time == fault && hit.address != 0;
    if (hit.tag > 0 && !is_the_fault)
        return points_arrive(session, &hit, plan.direction, error);
    if (hit.tag != TAG_NONE && !is_the_fault)
        return arrive(session, &plan, &hit, error);
    if (fault <= limit)
        return debug_go_to_finding(session, 0, error);
    return host_stop ? stop_at_host(session, host_stop, error)
                     : ends_go(session, plan.direction, error);
}

static ThreadScope scope_followed(const DebugSession *session) {
    const Stop *stop = &session->position.stop;
    return !stop->kernel                   ? THREAD_SCOPE_ALL
           : stop->follow == FOLLOW_THREAD ? THREAD_SCOPE_THREAD
                                           : THREAD_SCOPE_WARP;
}

static json_t *stop_condition_followed(const DebugSession *session, StopEvent event) {
    const bool is_block =
        event == STOP_EVENT_OUTSIDE_SCOPE && session->position.stop.follow == FOLLOW_BLOCK;
    return stop_condition_new(session, event,
                              is_block ? THREAD_SCOPE_BLOCK : scope_followed(session),
                              session->position.followed.thread);
}

// Lanes that wait for their turn are shown on the line that they will begin, so a step starts
// there.
static bool await_turn(DebugSession *session, MovePlan *plan, GError **error) {
    SearchHit turn = {.tag = TAG_NONE};
    if (session->position.followed.awaits_turn && plan->direction == FORWARDS &&
        !search(session, stop_condition_followed(session, STOP_EVENT_LINE),
                time_range(plan->from, end_of_work(session, plan->from), FORWARDS), &turn, error))
        return false;
    plan->from = turn.tag == TAG_NONE ? plan->from : turn.time;
    return true;
}

static json_t *goal_within(const DebugSession *session, StopEvent event, uint32_t deepest) {
    json_t *goal = stop_condition_followed(session, event);
    set_number(goal, "deepest", deepest);
    return goal;
}

// Takes ownership of `goal`, which is a stop condition.
static bool step_to(DebugSession *session, json_t *goal, Direction direction, GError **error) {
    const bool in_kernel = session->position.stop.kernel;
    const StopEvent event = (StopEvent)number_in(goal, "event");
    MovePlan plan =
        plan_new(session, direction, scope_followed(session),
                 in_kernel || event != STOP_EVENT_BARRIER ? HOST_STOP_ALWAYS : HOST_STOP_NEVER);
    json_array_append_new(plan.stop_conditions, goal);
    if (in_kernel)
        json_array_append_new(plan.stop_conditions,
                              stop_condition_followed(session, STOP_EVENT_OUTSIDE_SCOPE));
    if (await_turn(session, &plan, error))
        return run_plan(session, plan, error);
    json_decref(plan.stop_conditions);
    return false;
}

static bool step(DebugSession *session, StopEvent event, uint32_t deepest, Direction direction,
                 GError **error) {
    return step_to(session, goal_within(session, event, deepest), direction, error);
}

static bool step_past(DebugSession *session, Direction direction, GError **error) {
    const LanesLocation *here = &session->position.followed;
    json_t *goal = goal_within(session, STOP_EVENT_LINE, here->level);
    set_number(goal, direction == FORWARDS ? "after" : "before", here->line);
    return step_to(session, goal, direction, error);
}

static bool leave_grid(DebugSession *session, Direction direction, GError **error) {
    const Position *position = &session->position;
    const GridEntry *grid = timeline_grid(session->timeline, position->stop.grid);
    if (direction == BACKWARDS && grid && grid->is_child)
        return position_go(session, grid->launch_time, (GridThread){0}, error);
    if (direction == BACKWARDS && grid && grid->launch)
        return debug_go_to_call(session,
                                (size_t)(grid->launch - (const Call *)session->run->calls->data),
                                false, error);
    const MovePlan plan = plan_new(session, direction, THREAD_SCOPE_ALL, HOST_STOP_ALWAYS);
    json_array_append_new(
        plan.stop_conditions,
        stop_condition_new(session, STOP_EVENT_OUTSIDE_SCOPE, THREAD_SCOPE_GRID, position->focus));
    return run_plan(session, plan, error);
}

// The returned value can be read at the thread's last instruction before this stop.
static void note_result(DebugSession *session, const Position *left) {
    Stop *stop = &session->position.stop;
    SearchHit last;
    Position position;
    if (!search(session,
                stop_condition_new(session, STOP_EVENT_USER_INSTRUCTION, THREAD_SCOPE_THREAD,
                                   left->focus),
                time_range(left->stop.time, stop->time, BACKWARDS), &last, NULL) ||
        last.tag == TAG_NONE ||
        !position_find(session, last.time, last.thread, FOLLOW_THREAD, &position, NULL) ||
        position.followed.level != left->followed.level)
        return;
    g_autoptr(DebugQueries) queries = position_queries(session, &position);
    const ValueReply result = debug_query_result(queries);
    if (!*result.text)
        return;
    stop->returned = run_result_intern(session->run, result.text);
    stop->returned_type = run_result_intern(session->run, result.type);
}

// As in gdb, a function returns into the middle of the line that called it.
static bool step_out(DebugSession *session, Direction direction, GError **error) {
    const Position left = session->position;
    if (!left.stop.kernel)
        return debug_refuse(error, "There is nothing to step out of, since no kernel is running.");
    if (left.followed.level == 0)
        return leave_grid(session, direction, error);
    if (!step(session, direction == FORWARDS ? STOP_EVENT_USER_INSTRUCTION : STOP_EVENT_LINE,
              left.followed.level - 1, direction, error))
        return false;
    if (direction == FORWARDS && session->position.stop.reason == STOP_ARRIVED)
        note_result(session, &left);
    return true;
}

// Going back from inside a grid leads to the one before it.
static bool change_grid(DebugSession *session, Direction direction, GError **error) {
    const GArray *grids = session->timeline->grids;
    const Stop *stop = &session->position.stop;
    for (guint i = 0; i < grids->len; i++) {
        const GridEntry *grid =
            &g_array_index(grids, GridEntry, direction == FORWARDS ? i : grids->len - 1 - i);
        if (grid->number != stop->grid &&
            (grid->first_time > stop->time) == (direction == FORWARDS))
            return debug_go_to_grid(session, grid->number, error);
    }
    return debug_refuse(error, "No other kernel runs %s this.",
                        direction == FORWARDS ? "after" : "before");
}

static bool resume(DebugSession *session, Direction direction, GError **error) {
    MovePlan plan = plan_new(session, direction, THREAD_SCOPE_ALL, HOST_STOP_NEVER);
    if (!session->has_moved && direction == FORWARDS) {
        plan.from = 0;
        plan.includes_from = true;
    }
    return run_plan(session, plan, error);
}

bool debug_move(DebugSession *session, Move move, Direction direction, GError **error) {
    const Position *position = &session->position;
    const bool goes_over = move == MOVE_OVER || move == MOVE_PAST;
    switch (goes_over && !position->stop.kernel ? MOVE_CALL : move) {
    case MOVE_INTO:
        return step(session, STOP_EVENT_LINE, UINT32_MAX, direction, error);
    case MOVE_OVER:
        return step(session, STOP_EVENT_LINE, position->followed.level, direction, error);
    case MOVE_PAST:
        return step_past(session, direction, error);
    case MOVE_OUT:
        return step_out(session, direction, error);
    case MOVE_INSTRUCTION:
        return step(session, STOP_EVENT_INSTRUCTION, UINT32_MAX, direction, error);
    case MOVE_BARRIER:
        return step(session, STOP_EVENT_BARRIER, UINT32_MAX, direction, error);
    case MOVE_CALL:
        return run_plan(session, plan_new(session, direction, THREAD_SCOPE_ALL, HOST_STOP_AT_CALLS),
                        error);
    case MOVE_GRID:
        return change_grid(session, direction, error);
    case MOVE_CONTINUE:
        return resume(session, direction, error);
    case MOVE_END:
        break;
    }
    return ends_go(session, direction, error);
}

bool debug_rerun(DebugSession *session, GError **error) {
    if (!position_go(session, 0, (GridThread){0}, error))
        return false;
    session->has_moved = false;
    return resume(session, FORWARDS, error);
}

static json_t *stop_conditions_for(const DebugSession *session, const BreakTarget *target,
                                   ThreadScope scope) {
    json_t *stop_conditions = json_deep_copy(target->stop_conditions);
    for (size_t i = 0; i < json_array_size(stop_conditions); i++)
        stop_condition_set_scope(session, json_array_get(stop_conditions, i), scope,
                                 session->position.followed.thread);
    return stop_conditions;
}

static TimeRange rest_of_work(const DebugSession *session, Direction direction) {
    const uint64_t now = session->position.stop.time;
    return direction == FORWARDS ? time_range(now + 1, end_of_work(session, now), FORWARDS)
                                 : time_range(0, now, BACKWARDS);
}

static bool run_to(DebugSession *session, const BreakTarget *target, Direction direction,
                   GError **error) {
    SearchHit own = {.tag = TAG_NONE};
    if (session->position.stop.kernel) {
        json_t *stop_conditions = stop_conditions_for(session, target, scope_followed(session));
        json_array_append_new(stop_conditions,
                              stop_condition_followed(session, STOP_EVENT_OUTSIDE_SCOPE));
        if (!search(session, stop_conditions, rest_of_work(session, direction), &own, error))
            return false;
    }
    const ThreadScope scope = own.tag == TAG_GOAL ? scope_followed(session) : THREAD_SCOPE_ALL;
    const Position left = session->position;
    const MovePlan plan = {direction,     stop_conditions_for(session, target, scope),
                           scope,         HOST_STOP_AT_PLACE,
                           target->place, .from = left.stop.time};
    if (!run_plan(session, plan, error))
        return false;
    if (session->position.stop.reason != (direction == FORWARDS ? STOP_LAST : STOP_FIRST))
        return true;
    session->position = left;
    return debug_refuse(error, "Nothing comes to line %u %s this moment.", target->place.line,
                        direction == FORWARDS ? "after" : "before");
}

bool debug_run_to(DebugSession *session, Place place, Direction direction, GError **error) {
    g_auto(BreakTarget) target = {0};
    return target_at(session, place, &target, error) && run_to(session, &target, direction, error);
}

bool debug_run_to_named(DebugSession *session, const char *where, Direction direction,
                        GError **error) {
    g_auto(BreakTarget) target = {0};
    return target_named(session, where, &target, error) &&
           run_to(session, &target, direction, error);
}
