#include "stops.h"

#include <string.h>

#include "debugger/session/position.h"

DebugSession *open_program(const char *name) {
    g_autofree char *path = g_build_filename("tests/debugger/queries", name, NULL);
    g_autoptr(RunRequest) request = run_request_new();
    run_request_add_path(request, path);
    g_autoptr(GError) error = NULL;
    DebugSession *session =
        debug_session_open(request, (DebugHistory){0}, NULL, NULL, NULL, &error);
    assert_no_error(error);
    assert_true(debug_session_has_history(session));
    return session;
}

void stop_at_line(DebugSession *session, unsigned line, const char *condition) {
    g_autoptr(GError) error = NULL;
    g_autofree char *where = g_strdup_printf("%u", line);
    debug_go_to_time(session, 0, &error);
    assert_no_error(error);
    const Point *point = debug_break(session, where, condition, &error);
    assert_no_error(error);
    debug_move(session, MOVE_CONTINUE, FORWARDS, &error);
    assert_no_error(error);
    if (debug_session_stop(session)->reason != STOP_BREAKPOINT)
        fail_msg("no thread stops at line %u", line);
    assert_int_equal(debug_session_stop(session)->place.line, line);
    assert_true(debug_point_delete(session, point->number, NULL));
}

unsigned stop_at(DebugSession *session, const char *text, const char *condition) {
    const char *source = debug_source(session, debug_session_stop(session)->place.file);
    const char *found = strstr(source, text);
    assert_non_null(found);
    unsigned line = 1;
    for (; source < found; source++)
        line += *source == '\n';
    stop_at_line(session, line, condition);
    return line;
}

static json_t *query_all(DebugSession *session, json_t *queries) {
    g_autoptr(GError) error = NULL;
    json_t *replies = debug_query_json(session, &session->position, queries, &error);
    assert_no_error(error);
    return replies;
}

json_t *query_json(DebugSession *session, const char *query) {
    g_autofree char *text = g_strdelimit(g_strdup(query), "'", '"');
    json_auto_t *replies = query_all(session, json_pack("[o]", json_loads(text, 0, NULL)));
    return json_incref(json_array_get(replies, 0));
}

GPtrArray *print_all(DebugSession *session, const GPtrArray *expressions) {
    json_t *queries = json_array();
    for (guint i = 0; i < expressions->len; i++)
        json_array_append_new(
            queries, json_pack("{ss ss}", "ask", "value", "expression", expressions->pdata[i]));
    json_auto_t *replies = query_all(session, queries);
    assert_int_equal(json_array_size(replies), expressions->len);
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < expressions->len; i++) {
        json_t *reply = json_array_get(replies, i);
        g_ptr_array_add(texts, json_at(reply, "error")
                                   ? g_strconcat("!", json_text_at(reply, "error"), NULL)
                                   : g_strdup(json_text_at(reply, "text")));
    }
    return texts;
}
