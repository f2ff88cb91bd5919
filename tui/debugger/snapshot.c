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
static void expand(DebugSession *session, const Outlook *outlook, json_t *answer, int depth) {
    size_t index = 0;
    json_t *variable = NULL;
    json_array_foreach(json_object_get(answer, "variables"), index, variable) {
        const char *expression = answer_text(variable, "expression");
        if (depth == DEEPEST_NESTING || !answer_flag(variable, "expands") ||
            !g_hash_table_contains(outlook->expanded, expression))
            continue;
        json_t *parts = ask(session, "variables", outlook->frame, expression);
        expand(session, outlook, parts, depth + 1);
        json_object_set_new(variable, "parts", parts);
    }
}

static json_t *pinned_values(DebugSession *session, const Outlook *outlook) {
    json_t *values = json_array();
    for (guint i = 0; i < outlook->pinned->len; i++) {
        const char *expression = outlook->pinned->pdata[i];
        json_t *value = ask(session, "value", outlook->frame, expression);
        json_object_update_new(value, json_pack("{ss ss ss}", "name", expression, "expression",
                                                expression, "kind", "pinned"));
        json_array_append_new(values, value);
    }
    return json_pack("{so}", "variables", values);
}

static void take_kernel(Snapshot *snapshot, DebugSession *session, const Outlook *outlook) {
    json_auto_t *answers = ask_all(
        session, json_pack("[oooo]", question_about("variables", outlook->frame, NULL),
                           question_about("backtrace", 0, NULL), question_about("threads", 0, NULL),
                           question_about("arrays", 0, NULL)));
    snapshot->variables = json_incref(json_array_get(answers, 0));
    snapshot->frames = json_incref(json_array_get(answers, 1));
    snapshot->threads = json_incref(json_array_get(answers, 2));
    snapshot->arrays = json_incref(json_array_get(answers, 3));
    expand(session, outlook, snapshot->variables, 0);
    if (outlook->frame > 0)
        snapshot->place = answer_place(answer_item(snapshot->frames, "frames", outlook->frame));
}

static json_t *lanes_of(const Snapshot *snapshot, DebugSession *session) {
    json_auto_t *all = json_pack("{s[]}", "variables");
    json_t *list = json_object_get(all, "variables");
    json_array_extend(list, json_object_get(snapshot->pinned, "variables"));
    json_array_extend(list, json_object_get(snapshot->variables, "variables"));
    return ask_lanes_of(session, all, snapshot->frame, NULL);
}

static WindowAim aim_at(const char *array, const Outlook *outlook, bool follows) {
    const bool same = array != NULL && array == outlook->shown_array;
    return (WindowAim){.frame = outlook->frame,
                       .has_cell = same,
                       .cell = outlook->cell,
                       .ignores_focus = same && !follows};
}

// Where its name means nothing, the chosen array is found by its address.
static Window *fetch_chosen(DebugSession *session, const Outlook *outlook, bool follows,
                            GError **error) {
    ArrayChoice choice = outlook->array;
    const WindowAim aim = aim_at(choice.expression, outlook, follows);
    Window *window = window_fetch(session, choice, aim, error);
    if (window != NULL || outlook->address == NULL)
        return window;
    choice.expression = outlook->address;
    window = window_fetch(session, choice, aim, NULL);
    if (window != NULL) {
        window->expression = outlook->array.expression;
        json_object_set_new(window->answer, "name", json_string(outlook->name));
    }
    return window;
}

// While the chosen array does not exist, the array of interest stands in for it.
static void take_array(Snapshot *snapshot, DebugSession *session, const Outlook *outlook,
                       bool follows) {
    g_autoptr(GError) error = NULL;
    if (outlook->array.expression != NULL)
        snapshot->window =
            fetch_chosen(session, outlook, follows, outlook->name == NULL ? &error : NULL);
    if (snapshot->window == NULL && error == NULL) {
        const char *other = array_of_interest(snapshot->arrays, outlook->shown_array);
        snapshot->window = window_fetch(session, (ArrayChoice){.expression = other},
                                        aim_at(other, outlook, follows), &error);
    }
    if (error != NULL)
        snapshot->detail = refusal(error->message);
}

static void take_detail(Snapshot *snapshot, DebugSession *session, const Outlook *outlook,
                        bool follows) {
    if (outlook->sight == DEBUG_PANE_ARRAY)
        take_array(snapshot, session, outlook, follows);
    else if (!snapshot_in_kernel(snapshot))
        return;
    else if (outlook->sight == DEBUG_PANE_LANES)
        snapshot->detail = lanes_of(snapshot, session);
    else if (outlook->sight == DEBUG_PANE_ACCESS)
        snapshot->detail = ask(session, "accesses", 0, NULL);
    else if (outlook->sight == DEBUG_PANE_PTX)
        snapshot->detail = ask(session, "ptx", outlook->frame, NULL);
}

static Stop lasting_stop(const Stop *stop) {
    Stop copy = *stop;
    copy.note = g_strdup(stop->note);
    copy.place.file = g_intern_string(stop->place.file);
    copy.kernel = g_intern_string(stop->kernel);
    copy.function = g_intern_string(stop->function);
    return copy;
}

static GPtrArray *lasting_points(const GPtrArray *points) {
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

Snapshot *snapshot_take(DebugSession *session, const Outlook *outlook, bool follows) {
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){.stop = lasting_stop(debug_session_stop(session)),
                           .run = debug_session_run(session),
                           .grids = debug_grids(session),
                           .points = lasting_points(debug_points(session)),
                           .sight = outlook->sight,
                           .frame = outlook->frame};
    snapshot->place = snapshot->stop.place;
    snapshot->pinned = pinned_values(session, outlook);
    if (snapshot_in_kernel(snapshot))
        take_kernel(snapshot, session, outlook);
    else
        snapshot->arrays = ask(session, "arrays", 0, NULL);
    take_detail(snapshot, session, outlook, follows);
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

void outlook_choose(Outlook *outlook, ArrayChoice array) {
    outlook->array = array;
    outlook->name = outlook->address = NULL;
}

void outlook_note(Outlook *outlook, const Window *window) {
    outlook->shown_array = window->expression;
    outlook->cell = window->cursor;
    if (window->expression != outlook->array.expression)
        return;
    const json_t *array = window->answer;
    g_autofree char *address =
        g_strdup_printf("*(%s *)%" PRId64 "@%" PRId64, answer_text(array, "element"),
                        answer_number(array, "address"), answer_number(array, "count"));
    outlook->name = g_intern_string(answer_text(array, "name"));
    // Every block has its shared memory at the same addresses.
    outlook->address = answer_is(array, "space", "shared") ? NULL : g_intern_string(address);
}
