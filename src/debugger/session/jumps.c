// The moves that go straight to a moment, whatever lies between.
#include <inttypes.h>
#include <string.h>

#include "debugger/session/ends.h"
#include "debugger/session/points.h"
#include "debugger/session/position.h"

// Tries each event in turn, since a library's kernel has no line of the user's.
static bool find_first(DebugSession *session, Company company, ThreadId who, uint64_t from,
                       Catch *caught, GError **error) {
    static const TrapEvent EVENTS[] = {TRAP_LINE, TRAP_INSTRUCTION};
    const Span span = span_of(from, search_horizon(session, from), FORWARDS);
    caught->tag = TAG_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS) && caught->tag == TAG_NONE; i++)
        if (!search(session, trap_new(session, EVENTS[i], company, who), span, caught, error))
            return false;
    return true;
}

bool debug_go_to_moment(DebugSession *session, uint64_t moment, GError **error) {
    const Timeline *timeline = session->timeline;
    if (moment >= timeline->end)
        return debug_refuse(error, "The history's moments run from 0 to %" PRIu64 ".",
                            timeline->end - 1);
    const uint64_t horizon = search_horizon(session, moment);
    Catch caught = {.moment = moment};
    if (!timeline_host_at(timeline, moment) &&
        !search(session, trap_new(session, TRAP_INSTRUCTION, COMPANY_ALL, session->position.focus),
                span_of(moment, horizon, FORWARDS), &caught, error))
        return false;
    if (caught.tag == TAG_NONE && horizon == timeline->end)
        return ends_go(session, FORWARDS, error);
    return position_take(session, caught.tag == TAG_NONE ? horizon : caught.moment, caught.thread,
                         error);
}

bool debug_go_to_grid(DebugSession *session, uint64_t number, GError **error) {
    const GridEntry *grid = timeline_grid(session->timeline, number);
    Catch first = {.tag = TAG_NONE};
    if (grid && !find_first(session, COMPANY_GRID, (ThreadId){.grid = number}, grid->first_moment,
                            &first, error))
        return false;
    if (first.tag == TAG_NONE)
        return debug_refuse(error, "The history has no grid numbered %" PRIu64 ".", number);
    return position_take(session, first.moment, first.thread, error);
}

// A copy or a routine may only have been queued when its call returns.
static const HostMoment *where_work_ran(const Timeline *timeline, const HostMoment *returned,
                                        const Call *call) {
    for (const HostMoment *host = returned; host;
         host = timeline_host_after(timeline, host->moment, FORWARDS))
        if (host->api && place_equal(host->place, call->place))
            return host;
    return returned;
}

bool debug_go_to_call(DebugSession *session, size_t index, bool enters, GError **error) {
    const GArray *calls = session->run->calls;
    if (index >= calls->len)
        return debug_refuse(error, "The program's calls are numbered from 1 to %u.", calls->len);
    const Call *call = &g_array_index(calls, Call, index);
    const GArray *grids = session->timeline->grids;
    for (guint i = 0; enters && i < grids->len; i++)
        if (g_array_index(grids, GridEntry, i).launch == call)
            return debug_go_to_grid(session, g_array_index(grids, GridEntry, i).number, error);

    const HostMoment *host = timeline_call(session->timeline, index);
    if (!host)
        return ends_refuse(session, index + 1, error);
    if (!position_take(session,
                       (enters ? where_work_ran(session->timeline, host, call) : host)->moment,
                       (ThreadId){0}, error))
        return false;
    if (enters && call->kernel)
        position_note(session, call->failed
                                   ? "The launch was refused, so its kernel never ran."
                                   : "The kernel of this launch did not run within the history.");
    return true;
}

// A finding may be made some way past its line, when a value is used. It then has to be sought.
static bool go_to_thread_of(DebugSession *session, const Finding *finding, const Sighting *sighting,
                            GError **error) {
    Position position;
    if (!position_find(session, sighting->moment, sighting->thread, FOLLOW_THREAD, &position,
                       error))
        return false;
    Catch caught = {.tag = TAG_NONE};
    const GridEntry *grid = timeline_grid(session->timeline, sighting->thread.grid);
    if (grid && position.followed.path && !place_equal(position.stop.place, finding->place) &&
        !search(session,
                trap_at(trap_new(session, TRAP_LINE, COMPANY_THREAD, sighting->thread),
                        position.followed.path, finding->place.line),
                span_of(grid->first_moment, sighting->moment, BACKWARDS), &caught, error))
        return false;
    return position_take(session, caught.tag == TAG_NONE ? sighting->moment : caught.moment,
                         sighting->thread, error);
}

// The tool makes some findings itself, of a call. One about a crash has no moment after it.
static bool go_to_host_of(DebugSession *session, const Finding *finding, const Sighting *sighting,
                          GError **error) {
    const GArray *calls = session->run->calls;
    if (sighting && sighting->moment == NEVER)
        return ends_refuse(session, sighting->calls, error);
    if (sighting && timeline_host_at(session->timeline, sighting->moment) &&
        finding->kind != FINDING_LEAK)
        return position_take(session, sighting->moment, (ThreadId){0}, error);
    if (sighting && sighting->moment < session->timeline->end && finding->kind != FINDING_LEAK)
        return position_take(
            session, timeline_host_after(session->timeline, sighting->moment, BACKWARDS)->moment,
            (ThreadId){0}, error);
    for (guint i = 0; i < calls->len; i++)
        if (place_equal(g_array_index(calls, Call, i).place, finding->place))
            return debug_go_to_call(session, i, false, error);
    return ends_go(session, FORWARDS, error);
}

bool debug_go_to_finding(DebugSession *session, size_t index, GError **error) {
    const GArray *findings = session->run->findings;
    if (index >= findings->len)
        return findings->len == 0
                   ? debug_refuse(error, "The run has no findings.")
                   : debug_refuse(error, "The findings are numbered from 1 to %u.", findings->len);
    const Finding *finding = &g_array_index(findings, Finding, index);
    const Sighting *sighting = timeline_sighting(session->timeline, finding);
    const bool is_in_kernel = sighting && sighting->thread.grid != 0 && sighting->moment != NEVER;
    if (!(is_in_kernel ? go_to_thread_of : go_to_host_of)(session, finding, sighting, error))
        return false;
    session->has_moved = true;
    session->position.stop.reason = STOP_FINDING;
    session->position.stop.finding = finding;
    position_note(session, "%s: %s.", finding_kind_title(finding->kind), finding->message);
    session->race = sighting && sighting->is_race ? finding : NULL;
    session->is_at_rival = false;
    return true;
}

static bool go_to_access(DebugSession *session, const Catch *caught, const char *what,
                         GError **error) {
    if (!position_take(session, caught->moment, caught->thread, error))
        return false;
    const char *verb = caught->writes ? "writes" : "reads";
    if (caught->api)
        position_note(session, "On line %u, %s %s %s.", caught->place.line, caught->api, verb,
                      what);
    else
        position_note(session, "Here %s %s %s.",
                      position_name_thread(session, &session->position, caught->thread), verb,
                      what);
    return true;
}

bool debug_flip(DebugSession *session, GError **error) {
    const Finding *race = session->race;
    if (!race)
        return debug_refuse(
            error, "Only a race has two accesses to flip between. Go to its finding first.");
    if (session->is_at_rival)
        return debug_go_to_finding(
            session, (size_t)(race - (const Finding *)session->run->findings->data), error);

    const Sighting *sighting = timeline_sighting(session->timeline, race);
    const bool is_thread = sighting->rival.grid != 0;
    json_t *trap = trap_on(
        trap_new(session, TRAP_ACCESS, is_thread ? COMPANY_THREAD : COMPANY_ALL, sighting->rival),
        sighting->address, 1, sighting->rival_writes ? POINT_WRITE : POINT_READ);
    Catch caught;
    if (!search(session, trap, span_of(0, sighting->moment + is_thread, BACKWARDS), &caught, error))
        return false;
    if (caught.tag == TAG_NONE)
        return debug_refuse(error, "The race's other access is not in the history.");
    if (!go_to_access(session, &caught, "that memory: it is the earlier of the race's two accesses",
                      error))
        return false;
    session->is_at_rival = true;
    return true;
}

bool debug_go_to_writer(DebugSession *session, const char *expression, unsigned frame,
                        GError **error) {
    json_t *trap = points_trap_for(session, expression, frame, POINT_WRITE, error);
    if (!trap)
        return false;
    json_object_set_new(trap, "last_lane", json_true());
    const Stop *stop = &session->position.stop;
    const bool is_private = number_in(trap, "event") == TRAP_CHANGE;
    const GridEntry *grid = number_in(trap, "company") != COMPANY_ALL
                                ? timeline_grid(session->timeline, stop->grid)
                                : NULL;
    Catch caught;
    if (!search(session, trap,
                span_of(grid ? grid->first_moment : 0, stop->moment + !stop->kernel, BACKWARDS),
                &caught, error))
        return false;
    if (caught.tag == TAG_NONE)
        return is_private
                   ? debug_refuse(error, "%s has had this value since it came into scope.",
                                  expression)
                   : debug_refuse(error,
                                  "No kernel and no CUDA call has written %s before this moment.",
                                  expression);
    caught.writes = true;
    return go_to_access(session, &caught, expression, error);
}

// The same visit to the line is best, then one between the same barriers, and then any.
static bool seek_at_line(DebugSession *session, ThreadId thread, Span life, Catch *caught,
                         GError **error) {
    const Footing *here = &session->position.followed;
    const uint64_t paces[][2] = {{here->barriers, here->lines}, {here->barriers, 0}, {0, 0}};
    caught->tag = TAG_NONE;
    for (size_t i = 0; here->path && i < G_N_ELEMENTS(paces) && caught->tag == TAG_NONE; i++) {
        json_t *trap =
            trap_at(trap_new(session, TRAP_LINE, COMPANY_THREAD, thread), here->path, here->line);
        json_object_set_new(trap, "pace",
                            json_pack("[II]", (json_int_t)paces[i][0], (json_int_t)paces[i][1]));
        if (!search(session, trap, life, caught, error))
            return false;
    }
    return true;
}

static bool seek_thread(DebugSession *session, ThreadId thread, GError **error) {
    const Position left = session->position;
    const uint64_t start =
        timeline_host_after(session->timeline, left.stop.moment, BACKWARDS)->moment + 1;
    const GridEntry *grid = timeline_grid(session->timeline, thread.grid);
    Catch first;
    if (!find_first(session, COMPANY_THREAD, thread, grid ? grid->first_moment : start, &first,
                    error))
        return false;
    const char *name = position_name_thread(session, &left, thread);
    if (first.tag == TAG_NONE)
        return debug_refuse(error, "The kernel was stopped before %s had its turn.", name);

    Span life = span_of(first.moment, search_horizon(session, first.moment), FORWARDS);
    Catch gone;
    Catch there;
    if (!search(session, trap_new(session, TRAP_ELSEWHERE, COMPANY_THREAD, thread), life, &gone,
                error))
        return false;
    life.until = gone.tag == TAG_NONE ? life.until : gone.moment;
    if (!seek_at_line(session, thread, life, &there, error) ||
        !position_take(session, (there.tag == TAG_NONE ? first : there).moment, thread, error))
        return false;
    if (there.tag == TAG_NONE)
        position_note(session, "Line %u is never run by %s, so this is its first line.",
                      left.followed.line, name);
    else
        position_note(session, "This is %s, when %s is on that line.",
                      there.moment > left.stop.moment ? "later" : "earlier", name);
    return true;
}

static bool fits(const uint32_t index[static 3], const uint32_t size[static 3], const char *what,
                 const char *whole, GError **error) {
    if (index[0] < size[0] && index[1] < size[1] && index[2] < size[2])
        return true;
    return debug_refuse(error, "There is no %s (%u,%u,%u) in a %s of %u x %u x %u.", what, index[0],
                        index[1], index[2], whole, size[0], size[1], size[2]);
}

bool debug_focus(DebugSession *session, const uint32_t block[3], const uint32_t thread[3],
                 GError **error) {
    const Stop *stop = &session->position.stop;
    if (!stop->kernel)
        return debug_refuse(error,
                            "No kernel is running at this moment, so there is no thread to focus.");
    block = block ? block : stop->block;
    thread = thread ? thread : stop->thread;
    if (!fits(block, stop->grid_size, "block", "grid", error) ||
        !fits(thread, stop->block_size, "thread", "block", error))
        return false;
    const ThreadId wanted = {stop->grid,
                             {block[0], block[1], block[2]},
                             (thread[2] * stop->block_size[1] + thread[1]) * stop->block_size[0] +
                                 thread[0]};
    Position position;
    if (!position_find(session, stop->moment, wanted, stop->follow, &position, error))
        return false;
    if (!same_block(position.focus, wanted) || position.focus.rank != wanted.rank ||
        (!position.has_focus && position.interval == NEVER))
        return seek_thread(session, wanted, error);
    session->position = position;
    return true;
}

bool debug_follow(DebugSession *session, Follow follow, GError **error) {
    const Position left = session->position;
    Position position;
    if (!position_find(session, left.stop.moment, left.focus, follow, &position, error))
        return false;
    if (left.stop.finding) {
        position.stop.reason = left.stop.reason;
        position.stop.finding = left.stop.finding;
        position.stop.note = position.stop.note ? position.stop.note : left.stop.note;
    }
    if (!left.has_focus || position.has_focus) {
        session->position = position;
        return true;
    }
    session->position.stop.follow = follow;
    if (seek_thread(session, left.focus, error))
        return true;
    session->position = left;
    return false;
}
