#include "debugger/session/search.h"

// With the block's rank, the part of its grid before it need not be replayed.
void trap_set_company(const DebugSession *session, json_t *trap, Company company, ThreadId who) {
    const Stop *stop = &session->position.stop;
    const uint64_t rank =
        ((uint64_t)who.block[2] * stop->grid_size[1] + who.block[1]) * stop->grid_size[0] +
        who.block[0];
    set_number(trap, "company", company);
    json_object_set_new(trap, "who", thread_to_json(who));
    set_number(trap, "block_rank", who.grid == stop->grid ? rank : 0);
}

json_t *trap_new(const DebugSession *session, TrapEvent event, Company company, ThreadId who) {
    json_t *trap = json_pack("{si si}", "event", event, "tag",
                             event == TRAP_ELSEWHERE ? TAG_ELSEWHERE : TAG_GOAL);
    trap_set_company(session, trap, company, who);
    return trap;
}

json_t *trap_at(json_t *trap, const char *path, uint32_t line) {
    json_object_set_new(trap, "path", json_string(path));
    set_number(trap, "line", line);
    return trap;
}

json_t *trap_on(json_t *trap, uint64_t address, uint64_t size, PointKind kind) {
    set_number(trap, "address", address);
    set_number(trap, "size", size);
    json_object_set_new(trap, "reads", json_boolean(kind != POINT_WRITE));
    json_object_set_new(trap, "writes", json_boolean(kind != POINT_READ));
    return trap;
}

bool search(DebugSession *session, json_t *traps, Span span, Catch *caught, GError **error) {
    json_t *request = json_pack("{si so sI sI sb sI}", "request", REQUEST_SEARCH, "traps",
                                json_is_array(traps) ? traps : json_pack("[o]", traps), "from",
                                (json_int_t)span.from, "until", (json_int_t)span.until, "backwards",
                                span.direction == BACKWARDS, "skipped", (json_int_t)span.skipped);
    json_auto_t *outcome = channel_ask(session->channel, request, session->cancellable, error);
    const json_t *json = json_object_get(outcome, "caught");

    *caught = (Catch){
        .tag = json ? (int)number_in(json, "tag") : TAG_NONE,
        .moment = number_in(json, "instant"),
        .thread = thread_from_json(json_object_get(json, "thread")),
        .complaint = run_result_keep(session->run, string_in(json, "complaint")),
        .address = number_in(json, "address"),
        .writes = flag_in(json, "writes"),
        .api = run_result_keep(session->run, string_in(json, "api")),
        .place = site_from_json(session->run, json),
    };
    return outcome;
}

uint64_t search_horizon(const DebugSession *session, uint64_t moment) {
    const HostMoment *host = timeline_host_after(session->timeline, moment, FORWARDS);
    return host ? host->moment : session->timeline->end;
}
