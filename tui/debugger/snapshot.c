#include "tui/debugger/snapshot.h"

#include <inttypes.h>

#include "debugger/panes/question.h"

enum { DEEPEST_NESTING = 8 };

static json_t *refusal(const char *reason) {
    return json_pack("{ss}", "error", reason);
}

// Takes over the questions, and always has an answer for each.
static json_t *ask_all(DebugSession *session, json_t *questions) {
    const size_t count = json_array_size(questions);
    g_autoptr(GError) error = NULL;
    json_t *answers = debug_ask(session, questions, &error);
    if (answers == NULL)
        answers = json_array();
    while (error != NULL && json_array_size(answers) < count)
        json_array_append_new(answers, refusal(error->message));
    return answers;
}

static json_t *question_about(const char *topic, size_t frame, const char *expression) {
    return json_pack("{ss sI ss*}", "ask", topic, "frame", (json_int_t)frame, "expression",
                     expression);
}

static json_t *ask(DebugSession *session, const char *topic, size_t frame, const char *expression) {
    json_auto_t *answers =
        ask_all(session, json_pack("[o]", question_about(topic, frame, expression)));
    return json_incref(json_array_get(answers, 0));
}

// Gives each entry that the user has opened its "parts".
static void expand(DebugSession *session, const ViewState *view_state, json_t *reply, int depth) {
    size_t index = 0;
    json_t *variable = NULL;
    json_array_foreach(json_object_get(reply, "variables"), index, variable) {
        const char *expression = answer_text(variable, "expression");
        if (depth == DEEPEST_NESTING || !answer_flag(variable, "expands") ||
            !g_hash_table_contains(view_state->expanded, expression))
            continue;
        json_t *parts = ask(session, "variables", view_state->frame, expression);
        expand(session, view_state, parts, depth + 1);
        json_object_set_new(variable, "parts", parts);
    }
}

static json_t *pinned_values(DebugSession *session, const ViewState *view_state) {
    json_t *values = json_array();
    for (guint i = 0; i < view_state->pinned->len; i++) {
        const char *expression = view_state->pinned->pdata[i];
        json_t *value = ask(session, "value", view_state->frame, expression);
        json_object_update_new(value, json_pack("{ss ss ss}", "name", expression, "expression",
                                                expression, "kind", "pinned"));
        json_array_append_new(values, value);
    }
    return json_pack("{so}", "variables", values);
}

static void take_kernel(Snapshot *snapshot, DebugSession *session, const ViewState *view_state) {
    json_auto_t *answers = ask_all(
        session, json_pack("[oooo]", question_about("variables", view_state->frame, NULL),
                           question_about("backtrace", 0, NULL), question_about("threads", 0, NULL),
                           question_about("arrays", 0, NULL)));
    snapshot->variables = json_incref(json_array_get(answers, 0));
    snapshot->frames = json_incref(json_array_get(answers, 1));
    snapshot->threads = json_incref(json_array_get(answers, 2));
    snapshot->arrays = json_incref(json_array_get(answers, 3));
    expand(session, view_state, snapshot->variables, 0);
    if (view_state->frame > 0)
        snapshot->place = answer_place(answer_item(snapshot->frames, "frames", view_state->frame));
}

static json_t *lanes_of(const Snapshot *snapshot, DebugSession *session) {
    json_auto_t *all = json_pack("{s[]}", "variables");
    json_t *list = json_object_get(all, "variables");
    json_array_extend(list, json_object_get(snapshot->pinned, "variables"));
    json_array_extend(list, json_object_get(snapshot->variables, "variables"));
    return ask_lanes_of(session, all, snapshot->frame, NULL);
}

static CursorRequest cursor_request_for(const char *array, const ViewState *view_state,
                                        bool follows) {
    const bool same = array != NULL && array == view_state->shown_array;
    return (CursorRequest){.frame = view_state->frame,
                           .has_cell = same,
                           .cell = view_state->cell,
                           .ignores_focus = same && !follows};
}

// Where its name means nothing, the chosen array is found by its address.
static ArrayWindow *fetch_chosen(DebugSession *session, const ViewState *view_state, bool follows,
                                 GError **error) {
    ArrayChoice choice = view_state->array;
    const CursorRequest cursor = cursor_request_for(choice.expression, view_state, follows);
    ArrayWindow *window = window_fetch(session, choice, cursor, error);
    if (window != NULL || view_state->address == NULL)
        return window;
    choice.expression = view_state->address;
    window = window_fetch(session, choice, cursor, NULL);
    if (window != NULL) {
        window->expression = view_state->array.expression;
        json_object_set_new(window->reply, "name", json_string(view_state->name));
    }
    return window;
}

// While the chosen array does not exist, the array of interest stands in for it.
static void take_array(Snapshot *snapshot, DebugSession *session, const ViewState *view_state,
                       bool follows) {
    g_autoptr(GError) error = NULL;
    if (view_state->array.expression != NULL)
        snapshot->window =
            fetch_chosen(session, view_state, follows, view_state->name == NULL ? &error : NULL);
    if (snapshot->window == NULL && error == NULL) {
        const char *other = array_of_interest(snapshot->arrays, view_state->shown_array);
        snapshot->window = window_fetch(session, (ArrayChoice){.expression = other},
                                        cursor_request_for(other, view_state, follows), &error);
    }
    if (error != NULL)
        snapshot->detail = refusal(error->message);
}

static void take_detail(Snapshot *snapshot, DebugSession *session, const ViewState *view_state,
                        bool follows) {
    if (view_state->pane == DEBUG_PANE_ARRAY)
        take_array(snapshot, session, view_state, follows);
    else if (!snapshot_in_kernel(snapshot))
        return;
    else if (view_state->pane == DEBUG_PANE_LANES)
        snapshot->detail = lanes_of(snapshot, session);
    else if (view_state->pane == DEBUG_PANE_ACCESS)
        snapshot->detail = ask(session, "accesses", 0, NULL);
    else if (view_state->pane == DEBUG_PANE_PTX)
        snapshot->detail = ask(session, "ptx", view_state->frame, NULL);
}

static Stop copy_stop(const Stop *stop) {
    Stop copy = *stop;
    copy.note = g_strdup(stop->note);
    copy.place.file = g_intern_string(stop->place.file);
    copy.kernel = g_intern_string(stop->kernel);
    copy.function = g_intern_string(stop->function);
    return copy;
}

static GPtrArray *copy_points(const GPtrArray *points) {
    GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < points->len; i++) {
        Point *copy = g_memdup2(points->pdata[i], sizeof(Point));
        copy->place.file = g_intern_string(copy->place.file);
        copy->expression = g_intern_string(copy->expression);
        copy->condition = g_intern_string(copy->condition);
        g_ptr_array_add(copies, copy);
    }
    return copies;
}

Snapshot *snapshot_take(DebugSession *session, const ViewState *view_state, bool follows) {
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){.stop = copy_stop(debug_session_stop(session)),
                           .run = debug_session_run(session),
                           .grids = debug_grids(session),
                           .points = copy_points(debug_points(session)),
                           .pane = view_state->pane,
                           .frame = view_state->frame};
    snapshot->place = snapshot->stop.place;
    snapshot->pinned = pinned_values(session, view_state);
    if (snapshot_in_kernel(snapshot))
        take_kernel(snapshot, session, view_state);
    else
        snapshot->arrays = ask(session, "arrays", 0, NULL);
    take_detail(snapshot, session, view_state, follows);
    if (snapshot->place.file != NULL)
        snapshot->source = debug_source(session, snapshot->place.file);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    g_free((char *)snapshot->stop.note);
    g_ptr_array_unref(snapshot->points);
    json_decref(snapshot->pinned);
    json_decref(snapshot->variables);
    json_decref(snapshot->frames);
    json_decref(snapshot->threads);
    json_decref(snapshot->arrays);
    json_decref(snapshot->detail);
    g_clear_pointer(&snapshot->window, window_free);
    g_free(snapshot);
}

void view_state_choose_array(ViewState *view_state, ArrayChoice array) {
    view_state->array = array;
    view_state->name = view_state->address = NULL;
}

void view_state_remember_array(ViewState *view_state, const ArrayWindow *window) {
    view_state->shown_array = window->expression;
    view_state->cell = window->cursor;
    if (window->expression != view_state->array.expression)
        return;
    const json_t *array = window->reply;
    g_autofree char *address =
        g_strdup_printf("*(%s *)%" PRId64 "@%" PRId64, answer_text(array, "element"),
                        answer_number(array, "address"), answer_number(array, "count"));
    view_state->name = g_intern_string(answer_text(array, "name"));
    // Every block has its shared memory at the same addresses.
    view_state->address = answer_is(array, "space", "shared") ? NULL : g_intern_string(address);
}
