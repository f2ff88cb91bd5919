// The moves that travel through the history, and that a breakpoint or a fault can cut short.
#include "debugger/session/ends.h"
#include "debugger/session/places.h"
#include "debugger/session/points.h"
#include "debugger/session/position.h"

// Which of the host's moments end a journey.
typedef enum { HALT_NEVER, HALT_ALWAYS, HALT_AT_CALLS, HALT_AT_PLACE } Halt;

typedef struct {
    Direction direction;
    json_t *traps;   // an array, which travelling takes over
    Company company; // that breakpoints apply to
    Halt halt;
    Place place;
    uint64_t from;
    bool is_fresh; // the moment `from` counts too
} Journey;

static Journey journey_new(const DebugSession *session, Direction direction, Company company,
                           Halt halt) {
    return (Journey){direction, json_array(), company, halt, .from = session->position.stop.moment};
}

static bool halts_at(const DebugSession *session, const Journey *journey, const HostMoment *host) {
    return journey->halt == HALT_ALWAYS || points_at_call(session, host->call) ||
           (host->call &&
            (journey->halt == HALT_AT_CALLS ||
             (journey->halt == HALT_AT_PLACE && place_equal(host->call->place, journey->place))));
}

static const HostMoment *first_halt(const DebugSession *session, const Journey *journey) {
    const Timeline *timeline = session->timeline;
    const HostMoment *host = journey->is_fresh
                                 ? timeline_host_at(timeline, journey->from)
                                 : timeline_host_after(timeline, journey->from, journey->direction);
    while (host && !halts_at(session, journey, host))
        host = timeline_host_after(timeline, host->moment, journey->direction);
    return host;
}

// The moment of the fault that stops the device, which is the first finding; or NEVER.
static uint64_t fault_ahead(const DebugSession *session, const Journey *journey) {
    const GArray *findings = session->run->findings;
    const Finding *fault = findings->len > 0 ? &g_array_index(findings, Finding, 0) : NULL;
    const Stop *stop = &session->position.stop;
    const Sighting *sighting =
        fault && fault->fatal && stop->finding != fault && stop->reason != STOP_LAST
            ? timeline_sighting(session->timeline, fault)
            : NULL;
    const bool is_ahead = sighting && journey->direction == FORWARDS &&
                          sighting->moment < session->timeline->end &&
                          sighting->moment >= journey->from + (sighting->thread.grid == 0);
    return is_ahead ? sighting->moment : NEVER;
}

// Those who were followed keep the focus, and so does their block if it is followed as a whole.
static bool arrive(DebugSession *session, const Journey *journey, const Catch *caught,
                   GError **error) {
    const Position left = session->position;
    const bool has_left = caught->tag == TAG_ELSEWHERE;
    const bool keeps_focus = journey->company >= COMPANY_WARP &&
                             same_block(caught->thread, left.focus) &&
                             (!has_left || left.stop.follow == FOLLOW_BLOCK);
    if (!position_take(session, caught->moment, keeps_focus ? left.focus : caught->thread, error))
        return false;
    if (has_left && !keeps_focus && journey->company >= COMPANY_WARP)
        position_note(session,
                      journey->direction == FORWARDS ? "The kernel %s has finished for %s."
                                                     : "This is before the kernel %s began for %s.",
                      left.stop.kernel, position_name_thread(session, &left, left.focus));
    return true;
}

static bool halt_at(DebugSession *session, const HostMoment *host, GError **error) {
    if (!position_take(session, host->moment, (ThreadId){0}, error))
        return false;
    Stop *stop = &session->position.stop;
    stop->point = points_at_call(session, host->call);
    stop->reason = stop->point ? STOP_BREAKPOINT : STOP_ARRIVED;
    return true;
}

static bool travel(DebugSession *session, Journey journey, GError **error) {
    const HostMoment *halt = first_halt(session, &journey);
    const uint64_t limit = halt                            ? halt->moment
                           : journey.direction == FORWARDS ? session->timeline->end
                                                           : 0;
    const uint64_t fault = fault_ahead(session, &journey);
    const Span span = journey.direction == FORWARDS
                          ? (Span){journey.from, MIN(limit, fault) + 1, FORWARDS,
                                   journey.is_fresh ? NEVER : journey.from}
                          : span_of(limit, journey.from, BACKWARDS);
    json_t *traps = points_traps(session, journey.company, journey.direction);
    json_array_extend(traps, journey.traps);
    json_decref(journey.traps);
    Catch caught;
    if (!search(session, traps, span, &caught, error))
        return false;
    session->has_moved = true;

    const bool is_the_fault = caught.moment == fault && caught.address != 0;
    if (caught.tag > 0 && !is_the_fault)
        return points_arrive(session, &caught, journey.direction, error);
    if (caught.tag != TAG_NONE && !is_the_fault)
        return arrive(session, &journey, &caught, error);
    if (fault <= limit)
        return debug_go_to_finding(session, 0, error);
    return halt ? halt_at(session, halt, error) : ends_go(session, journey.direction, error);
}

static Company company_followed(const DebugSession *session) {
    const Stop *stop = &session->position.stop;
    return !stop->kernel                   ? COMPANY_ALL
           : stop->follow == FOLLOW_THREAD ? COMPANY_THREAD
                                           : COMPANY_WARP;
}

static json_t *trap_followed(const DebugSession *session, TrapEvent event) {
    const bool is_block = event == TRAP_ELSEWHERE && session->position.stop.follow == FOLLOW_BLOCK;
    return trap_new(session, event, is_block ? COMPANY_BLOCK : company_followed(session),
                    session->position.followed.thread);
}

// Lanes that wait for their turn are shown on the line that they will begin, so a step starts
// there.
static bool await_turn(DebugSession *session, Journey *journey, GError **error) {
    Catch turn = {.tag = TAG_NONE};
    if (session->position.followed.is_poised && journey->direction == FORWARDS &&
        !search(session, trap_followed(session, TRAP_LINE),
                span_of(journey->from, search_horizon(session, journey->from), FORWARDS), &turn,
                error))
        return false;
    journey->from = turn.tag == TAG_NONE ? journey->from : turn.moment;
    return true;
}

static json_t *goal_within(const DebugSession *session, TrapEvent event, uint32_t deepest) {
    json_t *goal = trap_followed(session, event);
    set_number(goal, "deepest", deepest);
    return goal;
}

// Takes over the goal.
static bool step_to(DebugSession *session, json_t *goal, Direction direction, GError **error) {
    const bool in_kernel = session->position.stop.kernel;
    const TrapEvent event = (TrapEvent)number_in(goal, "event");
    Journey journey = journey_new(session, direction, company_followed(session),
                                  in_kernel || event != TRAP_BARRIER ? HALT_ALWAYS : HALT_NEVER);
    json_array_append_new(journey.traps, goal);
    if (in_kernel)
        json_array_append_new(journey.traps, trap_followed(session, TRAP_ELSEWHERE));
    if (await_turn(session, &journey, error))
        return travel(session, journey, error);
    json_decref(journey.traps);
    return false;
}

static bool step(DebugSession *session, TrapEvent event, uint32_t deepest, Direction direction,
                 GError **error) {
    return step_to(session, goal_within(session, event, deepest), direction, error);
}

static bool step_past(DebugSession *session, Direction direction, GError **error) {
    const Footing *here = &session->position.followed;
    json_t *goal = goal_within(session, TRAP_LINE, here->level);
    set_number(goal, direction == FORWARDS ? "after" : "before", here->line);
    return step_to(session, goal, direction, error);
}

static bool leave_grid(DebugSession *session, Direction direction, GError **error) {
    const Position *position = &session->position;
    const GridEntry *grid = timeline_grid(session->timeline, position->stop.grid);
    if (direction == BACKWARDS && grid && grid->is_child)
        return position_take(session, grid->launch_moment, (ThreadId){0}, error);
    if (direction == BACKWARDS && grid && grid->launch)
        return debug_go_to_call(session,
                                (size_t)(grid->launch - (const Call *)session->run->calls->data),
                                false, error);
    const Journey journey = journey_new(session, direction, COMPANY_ALL, HALT_ALWAYS);
    json_array_append_new(journey.traps,
                          trap_new(session, TRAP_ELSEWHERE, COMPANY_GRID, position->focus));
    return travel(session, journey, error);
}

// The value is there to be read at the thread's last instruction before this moment.
static void note_result(DebugSession *session, const Position *left) {
    Stop *stop = &session->position.stop;
    Catch last;
    Position position;
    if (!search(session, trap_new(session, TRAP_OWN_INSTRUCTION, COMPANY_THREAD, left->focus),
                span_of(left->stop.moment, stop->moment, BACKWARDS), &last, NULL) ||
        last.tag == TAG_NONE ||
        !position_find(session, last.moment, last.thread, FOLLOW_THREAD, &position, NULL) ||
        position.followed.level != left->followed.level)
        return;
    json_auto_t *answer =
        position_ask(session, &position, json_pack("{ss}", "ask", "result"), NULL);
    stop->returned = run_result_keep(session->run, string_in(answer, "text"));
    stop->returned_type = run_result_keep(session->run, string_in(answer, "type"));
}

// As in gdb, a function returns into the middle of the line that called it.
static bool step_out(DebugSession *session, Direction direction, GError **error) {
    const Position left = session->position;
    if (!left.stop.kernel)
        return debug_refuse(error, "There is nothing to step out of, since no kernel is running.");
    if (left.followed.level == 0)
        return leave_grid(session, direction, error);
    if (!step(session, direction == FORWARDS ? TRAP_OWN_INSTRUCTION : TRAP_LINE,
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
            (grid->first_moment > stop->moment) == (direction == FORWARDS))
            return debug_go_to_grid(session, grid->number, error);
    }
    return debug_refuse(error, "No other kernel runs %s this.",
                        direction == FORWARDS ? "after" : "before");
}

static bool go_on(DebugSession *session, Direction direction, GError **error) {
    Journey journey = journey_new(session, direction, COMPANY_ALL, HALT_NEVER);
    if (!session->has_moved && direction == FORWARDS) {
        journey.from = 0;
        journey.is_fresh = true;
    }
    return travel(session, journey, error);
}

bool debug_move(DebugSession *session, Move move, Direction direction, GError **error) {
    const Position *position = &session->position;
    const bool goes_over = move == MOVE_OVER || move == MOVE_PAST;
    switch (goes_over && !position->stop.kernel ? MOVE_CALL : move) {
    case MOVE_INTO:
        return step(session, TRAP_LINE, UINT32_MAX, direction, error);
    case MOVE_OVER:
        return step(session, TRAP_LINE, position->followed.level, direction, error);
    case MOVE_PAST:
        return step_past(session, direction, error);
    case MOVE_OUT:
        return step_out(session, direction, error);
    case MOVE_INSTRUCTION:
        return step(session, TRAP_INSTRUCTION, UINT32_MAX, direction, error);
    case MOVE_BARRIER:
        return step(session, TRAP_BARRIER, UINT32_MAX, direction, error);
    case MOVE_CALL:
        return travel(session, journey_new(session, direction, COMPANY_ALL, HALT_AT_CALLS), error);
    case MOVE_GRID:
        return change_grid(session, direction, error);
    case MOVE_CONTINUE:
        return go_on(session, direction, error);
    case MOVE_END:
        break;
    }
    return ends_go(session, direction, error);
}

bool debug_rerun(DebugSession *session, GError **error) {
    if (!position_take(session, 0, (ThreadId){0}, error))
        return false;
    session->has_moved = false;
    return go_on(session, FORWARDS, error);
}

static json_t *traps_for(const DebugSession *session, const Target *target, Company company) {
    json_t *traps = json_deep_copy(target->traps);
    for (size_t i = 0; i < json_array_size(traps); i++)
        trap_set_company(session, json_array_get(traps, i), company,
                         session->position.followed.thread);
    return traps;
}

static Span rest_of_work(const DebugSession *session, Direction direction) {
    const uint64_t now = session->position.stop.moment;
    return direction == FORWARDS ? span_of(now + 1, search_horizon(session, now), FORWARDS)
                                 : span_of(0, now, BACKWARDS);
}

static bool run_to(DebugSession *session, const Target *target, Direction direction,
                   GError **error) {
    Catch own = {.tag = TAG_NONE};
    if (session->position.stop.kernel) {
        json_t *traps = traps_for(session, target, company_followed(session));
        json_array_append_new(traps, trap_followed(session, TRAP_ELSEWHERE));
        if (!search(session, traps, rest_of_work(session, direction), &own, error))
            return false;
    }
    const Company company = own.tag == TAG_GOAL ? company_followed(session) : COMPANY_ALL;
    const Position left = session->position;
    const Journey journey = {direction,     traps_for(session, target, company),
                             company,       HALT_AT_PLACE,
                             target->place, .from = left.stop.moment};
    if (!travel(session, journey, error))
        return false;
    if (session->position.stop.reason != (direction == FORWARDS ? STOP_LAST : STOP_FIRST))
        return true;
    session->position = left;
    return debug_refuse(error, "Nothing comes to line %u %s this moment.", target->place.line,
                        direction == FORWARDS ? "after" : "before");
}

bool debug_run_to(DebugSession *session, Place place, Direction direction, GError **error) {
    g_auto(Target) target = {0};
    return target_at(session, place, &target, error) && run_to(session, &target, direction, error);
}

bool debug_run_to_named(DebugSession *session, const char *where, Direction direction,
                        GError **error) {
    g_auto(Target) target = {0};
    return target_named(session, where, &target, error) &&
           run_to(session, &target, direction, error);
}
