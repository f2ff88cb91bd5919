#include "tui/debugger/snapshot.h"

#include <inttypes.h>

enum { DEEPEST_NESTING = 8 };

// Fetches the parts of each variable that the user has expanded.
static void expand(DebugQueries *queries, const ViewState *view_state, VariablesReply *list,
                   int depth) {
    for (size_t i = 0; i < list->count && depth < DEEPEST_NESTING; i++) {
        ShownVariable *variable = &list->variables[i];
        if (variable->expands && g_hash_table_contains(view_state->expanded, variable->expression))
            expand(queries, view_state, debug_query_parts(queries, variable, view_state->frame),
                   depth + 1);
    }
}

static void take_kernel(Snapshot *snapshot, const ViewState *view_state) {
    DebugQueries *queries = snapshot->queries;
    const size_t frame = view_state->frame;
    const KernelOverview overview = debug_query_overview(queries, frame);
    snapshot->variables = overview.variables;
    snapshot->backtrace = overview.backtrace;
    snapshot->threads = overview.threads;
    snapshot->arrays = overview.arrays;
    expand(queries, view_state, &snapshot->variables, 0);
    if (frame > 0)
        snapshot->place =
            frame < overview.backtrace.count ? overview.backtrace.frames[frame].place : (Place){0};

    const VariablesReply lists[] = {snapshot->pinned, snapshot->variables};
    if (view_state->pane == DEBUG_PANE_LANES)
        snapshot->lanes = debug_query_lane_table(queries, lists, G_N_ELEMENTS(lists), frame);
    else if (view_state->pane == DEBUG_PANE_ACCESS)
        snapshot->accesses = debug_query_accesses(queries);
    else if (view_state->pane == DEBUG_PANE_PTX)
        snapshot->ptx = debug_query_ptx(queries, frame);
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
        window->reply.shape.name = view_state->name;
    }
    return window;
}

// While the chosen array does not exist, the array of interest is shown in its place.
static void take_array(Snapshot *snapshot, DebugSession *session, const ViewState *view_state,
                       bool follows) {
    g_autoptr(GError) error = NULL;
    if (view_state->array.expression != NULL)
        snapshot->window =
            fetch_chosen(session, view_state, follows, view_state->name == NULL ? &error : NULL);
    if (snapshot->window == NULL && error == NULL) {
        const char *other = array_of_interest(&snapshot->arrays, view_state->shown_array);
        snapshot->window = window_fetch(session, (ArrayChoice){.expression = other},
                                        cursor_request_for(other, view_state, follows), &error);
    }
    snapshot->window_error = g_steal_pointer(&error);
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
                           .queries = debug_queries_new(session),
                           .pane = view_state->pane,
                           .frame = view_state->frame};
    snapshot->place = snapshot->stop.place;
    snapshot->pinned = debug_query_pinned(snapshot->queries, view_state->pinned, view_state->frame);
    if (snapshot_in_kernel(snapshot))
        take_kernel(snapshot, view_state);
    else
        snapshot->arrays = debug_query_arrays(snapshot->queries);
    if (view_state->pane == DEBUG_PANE_ARRAY)
        take_array(snapshot, session, view_state, follows);
    if (snapshot->place.file != NULL)
        snapshot->source = debug_source(session, snapshot->place.file);
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    g_free((char *)snapshot->stop.note);
    g_ptr_array_unref(snapshot->points);
    debug_queries_free(snapshot->queries);
    g_clear_error(&snapshot->window_error);
    g_clear_pointer(&snapshot->window, window_free);
    g_free(snapshot);
}

const ListedArray *snapshot_array_on(const Snapshot *snapshot, const Line *line) {
    for (size_t i = 0; i < snapshot->arrays.count; i++)
        if (line->subjects[SIDE_RIGHT] == &snapshot->arrays.arrays[i])
            return &snapshot->arrays.arrays[i];
    return NULL;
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
    const ArrayShape *array = &window->reply.shape;
    g_autofree char *address = g_strdup_printf("*(%s *)%" PRId64 "@%" PRId64, array->element,
                                               array->address, array->count);
    view_state->name = g_intern_string(array->name);
    // Every block has its shared memory at the same addresses.
    view_state->address = array->is_shared ? NULL : g_intern_string(address);
}
