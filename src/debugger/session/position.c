#include "debugger/session/position.h"

#include <string.h>

static json_t *look(DebugSession *session, const Position *position, json_t *queries,
                    GError **error) {
    json_t *request = json_pack("{si sI so so*}", "request", REQUEST_INSPECT, "instant",
                                (json_int_t)position->stop.time, "focus",
                                thread_to_json(position->focus), "questions", queries);
    if (position->interval != NEVER)
        set_number(request, "interval", position->interval);
    return channel_request(session->channel, request, session->cancellable, error);
}

static LanesLocation location_in(DebugSession *session, const json_t *reply, const char *key) {
    const json_t *json = json_object_get(reply, key);
    const json_t *progress = json_object_get(json, "pace");
    return (LanesLocation){
        .thread = thread_from_json(json_object_get(json, "thread")),
        .path = run_result_intern(session->run, string_in(json, "path")),
        .line = (uint32_t)number_in(json, "line"),
        .function = run_result_intern(session->run, string_in(json, "function")),
        .level = (uint32_t)number_in(json, "level"),
        .barriers = (uint64_t)json_integer_value(json_array_get(progress, 0)),
        .lines = (uint64_t)json_integer_value(json_array_get(progress, 1)),
        .awaits_turn = flag_in(json, "is_poised"),
    };
}

static LanesLocation first_present(LanesLocation first, LanesLocation second) {
    return first.thread.grid ? first : second;
}

static void read_position(DebugSession *session, const json_t *reply, Position *position) {
    Stop *stop = &position->stop;
    const LanesLocation runner = location_in(session, reply, "runner");
    const LanesLocation focus = location_in(session, reply, "focus");
    const LanesLocation warp = location_in(session, reply, "warp");
    const LanesLocation shown = first_present(
        stop->follow == FOLLOW_THREAD ? first_present(focus, warp) : first_present(warp, focus),
        runner);
    if (!json_object_get(reply, "answers"))
        position->focus = runner.thread;
    else if (stop->follow == FOLLOW_WARP) // which goes on without a lane that has finished
        position->focus =
            first_present(first_present(focus, warp), (LanesLocation){.thread = position->focus})
                .thread;
    position->has_focus = focus.thread.grid != 0 || !json_object_get(reply, "answers") ||
                          (stop->follow == FOLLOW_WARP && warp.thread.grid != 0);
    position->followed = stop->follow == FOLLOW_BLOCK ? runner : shown;

    const GridEntry *grid = timeline_grid(session->timeline, runner.thread.grid);
    stop->call = grid ? grid->launch : NULL;
    stop->place = (Place){name_of_path(session, shown.path), shown.line};
    stop->kernel = run_result_intern(session->run, string_in(reply, "kernel"));
    stop->function = shown.function;
    stop->grid = runner.thread.grid;
    stop->is_child = flag_in(reply, "is_child");
    triple_from_json(json_object_get(reply, "grid_size"), stop->grid_size);
    triple_from_json(json_object_get(reply, "block_size"), stop->block_size);
    memcpy(stop->block, position->focus.block, sizeof stop->block);
    index_of_rank(position->focus.rank, stop->block_size, stop->thread);
    if (!stop->place.file && stop->call)
        stop->place = stop->call->place;
}

// Returns false only if the session cannot go on.
static bool bring_in_step(DebugSession *session, uint64_t interval, Position *position,
                          GError **error) {
    Position level = *position;
    level.interval = interval;
    g_autoptr(GError) failure = NULL;
    json_auto_t *reply = look(session, &level, NULL, &failure);
    if (!reply && !g_error_matches(failure, DEBUG_ERROR, DEBUG_ERROR_REFUSED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (reply && !flag_in(reply, "is_out_of_step")) {
        read_position(session, reply, &level);
        *position = level;
    } else {
        position->stop.note = "What these warps do here depends on their order, so they are shown "
                              "as they ran, one after another, and not in step.";
    }
    return true;
}

bool position_find(DebugSession *session, uint64_t time, GridThread focus, Follow follow,
                   Position *position, GError **error) {
    *position = (Position){
        .stop = {.time = time, .last_time = session->timeline->end - 1, .follow = follow},
        .interval = NEVER};
    const HostEvent *host = timeline_host_at(session->timeline, time);
    if (host) {
        position->stop.call = host->call;
        position->stop.place = host->call ? host->call->place : host->place;
        if (!host->call && host->api)
            position->stop.note =
                session_format(session, "This %s was queued, and has now run.", host->api);
        return true;
    }
    position->focus = focus;
    json_auto_t *reply = look(session, position, NULL, error);
    if (!reply)
        return false;
    read_position(session, reply, position);
    return follow != FOLLOW_BLOCK ||
           bring_in_step(session, number_in(reply, "interval"), position, error);
}

bool position_go(DebugSession *session, uint64_t time, GridThread focus, GError **error) {
    Position position;
    if (!position_find(session, time, focus, session->position.stop.follow, &position, error))
        return false;
    session->has_moved |= time != session->position.stop.time;
    session->position = position;
    return true;
}

void position_note(DebugSession *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Stop *stop = &session->position.stop;
    stop->note = session_format(session, "%s%s%s", stop->note ? stop->note : "",
                                stop->note ? "\n" : "", text);
}

json_t *debug_query_json(DebugSession *session, const Position *position, json_t *queries,
                         GError **error) {
    if (!queries) {
        debug_refuse(error, "That is not valid UTF-8.");
        return NULL;
    }
    json_auto_t *reply = look(session, position, queries, error);
    json_t *replies = json_object_get(reply, "answers");
    if (reply && !replies)
        debug_refuse(error, "The focused thread is not there at this moment.");

    return json_incref(replies);
}

const char *position_name_thread(DebugSession *session, const Position *position,
                                 GridThread thread) {
    uint32_t index[3];
    index_of_rank(thread.rank, position->stop.block_size, index);
    return session_format(session, "thread (%u,%u,%u) of block (%u,%u,%u)", index[0], index[1],
                          index[2], thread.block[0], thread.block[1], thread.block[2]);
}
