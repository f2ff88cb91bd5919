#include "debugger/session/search.h"

// With the block's rank, the part of its grid before it need not be replayed.
void stop_condition_set_scope(const DebugSession *session, json_t *stop_condition,
                              ThreadScope scope, GridThread who) {
    const Stop *stop = &session->position.stop;
    const uint64_t rank = rank_of_index(who.block, stop->grid_size);
    set_number(stop_condition, "company", scope);
    json_object_set_new(stop_condition, "who", thread_to_json(who));
    set_number(stop_condition, "block_rank", who.grid == stop->grid ? rank : 0);
}

json_t *stop_condition_new(const DebugSession *session, StopEvent event, ThreadScope scope,
                           GridThread who) {
    json_t *stop_condition =
        json_pack("{si si}", "event", event, "tag",
                  event == STOP_EVENT_OUTSIDE_SCOPE ? TAG_ELSEWHERE : TAG_GOAL);
    stop_condition_set_scope(session, stop_condition, scope, who);
    return stop_condition;
}

json_t *stop_condition_at(json_t *stop_condition, const char *path, uint32_t line) {
    json_object_set_new(stop_condition, "path", json_string(path));
    set_number(stop_condition, "line", line);
    return stop_condition;
}

json_t *stop_condition_on(json_t *stop_condition, uint64_t address, uint64_t size, PointKind kind) {
    set_number(stop_condition, "address", address);
    set_number(stop_condition, "size", size);
    json_object_set_new(stop_condition, "reads", json_boolean(kind != POINT_WRITE));
    json_object_set_new(stop_condition, "writes", json_boolean(kind != POINT_READ));
    return stop_condition;
}

bool search(DebugSession *session, json_t *stop_conditions, TimeRange range, SearchHit *hit,
            GError **error) {
    json_t *request = json_pack(
        "{si so sI sI sb sI}", "request", REQUEST_SEARCH, "traps",
        json_is_array(stop_conditions) ? stop_conditions : json_pack("[o]", stop_conditions),
        "from", (json_int_t)range.from, "until", (json_int_t)range.until, "backwards",
        range.direction == BACKWARDS, "skipped", (json_int_t)range.skipped);
    json_auto_t *reply = channel_request(session->channel, request, session->cancellable, error);
    const json_t *json = json_object_get(reply, "caught");

    *hit = (SearchHit){
        .tag = json ? (int)number_in(json, "tag") : TAG_NONE,
        .time = number_in(json, "instant"),
        .thread = thread_from_json(json_object_get(json, "thread")),
        .condition_error = run_result_intern(session->run, string_in(json, "complaint")),
        .address = number_in(json, "address"),
        .writes = flag_in(json, "writes"),
        .api = run_result_intern(session->run, string_in(json, "api")),
        .place = site_from_json(session->run, json),
    };
    return reply;
}

uint64_t end_of_work(const DebugSession *session, uint64_t time) {
    const HostEvent *host = timeline_host_after(session->timeline, time, FORWARDS);
    return host ? host->time : session->timeline->end;
}
