// The keys that set breakpoints and watchpoints, and the one that finds who wrote a value.

#include "tui/debugger/actions.h"

#define UNUSED int unused G_GNUC_UNUSED

static const Point *find_point(const App *app, Place place, const char *expression) {
    const GPtrArray *points = app->debugger->now->points;
    for (guint i = 0; i < points->len; i++) {
        const Point *point = g_ptr_array_index(points, i);
        if (point->kind == POINT_BREAK ? expression == NULL && place_equal(point->place, place)
                                       : point->expression == expression)
            return point;
    }
    return NULL;
}

static const void *selected_subject(const App *app, DebugPane pane) {
    const Line *line = app->view == view_of_pane(pane) ? app_selected(app) : NULL;
    return line != NULL ? line->subjects[SIDE_LEFT] : NULL;
}

// The one in the list, or else the breakpoint at the source's cursor.
static const Point *selected_point(const App *app) {
    const Point *listed = selected_subject(app, DEBUG_PANE_POINTS);
    return listed != NULL ? listed : find_point(app, code_cursor(app), NULL);
}

static const char *unless_empty(const char *text) {
    return *text != '\0' ? text : NULL;
}

static void break_at_cursor(App *app, const char *condition) {
    const Place place = code_cursor(app);
    if (place.line == 0)
        return;
    g_autofree char *where = g_strdup_printf("%s:%u", place.file, place.line);
    debugger_send(app->debugger, (DebugCommand){COMMAND_BREAK, .text = g_intern_string(where),
                                                .condition = condition});
}

void toggle_breakpoint(App *app, UNUSED) {
    const Point *point = find_point(app, code_cursor(app), NULL);
    if (point != NULL)
        debugger_send(app->debugger, (DebugCommand){COMMAND_DELETE, .number = point->number});
    else
        break_at_cursor(app, NULL);
}

static void set_condition(App *app, const char *text) {
    const Point *point = selected_point(app);
    if (point != NULL)
        debugger_send(app->debugger, (DebugCommand){COMMAND_CONDITION, .number = point->number,
                                                    .condition = unless_empty(text)});
    else
        break_at_cursor(app, unless_empty(text));
}

void ask_for_condition(App *app, UNUSED) {
    const Point *point = selected_point(app);
    prompt_ask(&app->prompt, "Stop here if:", "threadIdx.x == 3 && i > n",
               point != NULL ? point->condition : NULL, set_condition);
}

static void break_at(App *app, const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, " if ", 2);
    if (parts[0] != NULL)
        debugger_send(app->debugger,
                      (DebugCommand){COMMAND_BREAK, .text = g_intern_string(g_strstrip(parts[0])),
                                     .condition = g_intern_string(parts[1])});
}

void ask_for_breakpoint(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Break at:", "12, a.cuh:7 or scale if i == 3", NULL, break_at);
}

// From none to writes, to reads and writes, and back to none.
static void watch(App *app, const char *expression) {
    if (*expression == '\0')
        return;
    const Point *point = find_point(app, (Place){0}, expression);
    DebugCommand command = {COMMAND_WATCH, .point_kind = POINT_WRITE, .text = expression};
    if (point != NULL) {
        command.kind = point->kind == POINT_WRITE ? COMMAND_WATCH : COMMAND_DELETE;
        command.point_kind = POINT_ACCESS;
        command.number = point->number;
    }
    debugger_send(app->debugger, command);
}

void watch_selected(App *app, UNUSED) {
    if (has_selection(app, 0))
        watch(app, selected_expression(app));
    else
        prompt_ask(&app->prompt, "Watch:", "tile[3][0]", NULL, watch);
}

static void find_writer(App *app, const char *expression) {
    if (*expression != '\0')
        debugger_send(app->debugger, (DebugCommand){COMMAND_WRITER, .text = expression});
}

void go_to_writer(App *app, UNUSED) {
    if (has_selection(app, 0))
        find_writer(app, selected_expression(app));
    else
        prompt_ask(&app->prompt, "Who wrote:", "tile[3][0]", NULL, find_writer);
}

bool can_delete(const App *app, UNUSED) {
    const ShownVariable *variable = selected_subject(app, DEBUG_PANE_VALUES);
    return selected_subject(app, DEBUG_PANE_POINTS) != NULL ||
           (variable != NULL && variable->kind == SHOWN_PINNED);
}

void delete_selected(App *app, UNUSED) {
    const Point *point = selected_subject(app, DEBUG_PANE_POINTS);
    if (point != NULL) {
        debugger_send(app->debugger, (DebugCommand){COMMAND_DELETE, .number = point->number});
        return;
    }
    g_ptr_array_remove(app->debugger->view_state.pinned, (void *)selected_expression(app));
    debugger_refresh(app->debugger);
}
