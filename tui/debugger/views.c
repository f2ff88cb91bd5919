// The debugger's panes: the source, and one view for each DebugPane.

#include "debugger/panes/access.h"
#include "debugger/panes/arrays.h"
#include "debugger/panes/lanes.h"
#include "debugger/panes/source.h"
#include "debugger/panes/stop.h"
#include "debugger/panes/threads.h"
#include "debugger/panes/timeline.h"
#include "debugger/panes/variables.h"
#include "text/reports/findings.h"
#include "text/reports/outcome.h"
#include "text/reports/output.h"
#include "tui/debugger/actions.h"
#include "tui/views/step_text.h"

enum { TIMELINE_REACH = 500, PTX_REACH = 500 };

static bool is_any_line(const Line *line G_GNUC_UNUSED) {
    return true;
}

// Says so, if there is no kernel to show.
static bool needs_kernel(const Snapshot *now, Page *page) {
    if (!snapshot_in_kernel(now))
        page_say(page, FG_FAINT,
                 "No kernel is running at this moment. `g` goes to the next one, and `G` back.");
    return !snapshot_in_kernel(now);
}

// The stop before, if it was in the same call by the same threads, so that values can be compared.
static const Snapshot *comparable(const Debugger *debugger, uint32_t together) {
    const Snapshot *now = debugger->now;
    const Snapshot *before = debugger->before;
    if (before == NULL || before->stop.grid != now->stop.grid ||
        g_strcmp0(before->variables.function, now->variables.function) != 0)
        return NULL;
    for (int axis = 0; axis < 3; axis++)
        if (before->stop.block[axis] != now->stop.block[axis])
            return NULL;
    return stop_rank(&before->stop) / together == stop_rank(&now->stop) / together ? before : NULL;
}

// The source

static void show_no_stop(const Debugger *debugger, Page *page) {
    page_add(page);
    if (debugger->pending != NULL)
        page_say(page, FG_FAINT,
                 "The program runs once on the simulator, which keeps its history.");
    else if (debugger->failure != NULL)
        show_problem(page, debugger->failure);
    else
        show_no_history(page, debug_session_run(debugger->session));
}

static void fill_code(const App *app, Page *page) {
    const Snapshot *now = app->debugger->now;
    if (now == NULL)
        show_no_stop(app->debugger, page);
    else if (now->source != NULL)
        show_marked_source(page,
                           &(MarkedSource){now->place.file, now->source, now->place, &now->threads,
                                           now->points, now->run},
                           1, UINT32_MAX);
    else if (now->place.file != NULL)
        page_sayf(page, FG_FAINT, "This is line %u of %s, which cannot be read.", now->place.line,
                  now->place.file);
    else
        page_say(page, FG_FAINT, "This moment has no line in the program's source.");
}

// Values

static void fill_values(const App *app, Page *page) {
    const Debugger *debugger = app->debugger;
    const Snapshot *now = debugger->now;
    const Snapshot *same = comparable(debugger, 1);
    show_variables(page, &now->pinned, same != NULL ? &same->pinned : NULL);
    show_variables(page, &now->variables, same != NULL ? &same->variables : NULL);
    if (now->backtrace.count > 1) {
        page_say(page, FG_HEADING, "Calls");
        show_frames(page, &now->backtrace, now->frame, debugger->main_file);
    }
    if (page_length(page) > 0)
        page_say(page, FG_HEADING, "Memory");
    show_arrays(page, &now->arrays, debugger->before != NULL ? &debugger->before->arrays : NULL,
                debugger->main_file);
}

// Scrolls to the first change, unless the user's cursor is in this pane, or the change is to an
// allocation and scrolling would hide a kernel's variables.
static size_t row_of_change(const App *app, const Pager *pager) {
    const size_t row = first_landmark(app, pager);
    if (row == NO_ROW || app->view == view_of_pane(DEBUG_PANE_VALUES))
        return NO_ROW;
    const bool of_memory = snapshot_array_on(app->debugger->now, page_line(pager->page, row));
    return of_memory && is_in_kernel(app, 0) ? NO_ROW : row;
}

static bool opens_value(const Line *line) {
    const ShownVariable *variable = line->subjects[SIDE_LEFT];
    return variable == NULL || variable->expands;
}

static void open_value(App *app, const Line *selected) {
    Debugger *debugger = app->debugger;
    ViewState *view_state = &debugger->view_state;
    const char *expression = selected_expression(app);
    if (snapshot_array_on(debugger->now, selected) != NULL) {
        show_array(app, expression);
        return;
    }
    if (expression != NULL && !g_hash_table_remove(view_state->expanded, expression))
        g_hash_table_add(view_state->expanded, (void *)expression);
    for (size_t i = 0; i < debugger->now->backtrace.count; i++)
        if (&debugger->now->backtrace.frames[i] == selected->subjects[SIDE_RIGHT])
            view_state->frame = i;
    debugger_refresh(debugger);
}

static void fill_lanes(const App *app, Page *page) {
    const Snapshot *now = app->debugger->now;
    const Snapshot *same = comparable(app->debugger, LANE_COUNT);
    if (needs_kernel(now, page))
        return;
    show_lane_table(page, &now->lanes, same != NULL ? &same->lanes : NULL);
    page_say(page, FG_FAINT, "[ ] this thread  * changed  ~ masked off or waiting  · no value");
}

// Threads

static void fill_threads(const App *app, Page *page) {
    const Debugger *debugger = app->debugger;
    if (needs_kernel(debugger->now, page))
        return;
    const bool focused = app->beneath == view_of_pane(DEBUG_PANE_THREADS);
    show_thread_counts(page, &debugger->now->threads);
    page->pinned = 1;
    show_threads(page, &debugger->now->threads, focused ? debugger->thread_cursor : -1,
                 debugger->now->place.file);
}

static size_t row_of_thread(const App *app, const Pager *pager) {
    const Debugger *debugger = app->debugger;
    return pager->page->pinned +
           (size_t)debugger->thread_cursor / threads_in_a_row(&debugger->now->threads);
}

static void open_thread(App *app, const Line *selected G_GNUC_UNUSED) {
    if (is_in_kernel(app, 0))
        focus_rank(app, app->debugger->thread_cursor);
}

// Memory

static void fill_array(const App *app, Page *page) {
    Debugger *debugger = app->debugger;
    const int height = debugger->rects[view_of_pane(DEBUG_PANE_ARRAY)].height;
    if (debugger->now->window != NULL)
        show_grid(page, debugger->now->window, height, &debugger->grid_viewport);
    else if (show_query_error(page, debugger->now->window_error))
        page_say(page, FG_FAINT, "`]` shows the next array, and `v` any that you name.");
}

static void fill_access(const App *app, Page *page) {
    const Snapshot *now = app->debugger->now;
    if (!needs_kernel(now, page))
        show_accesses(page, &now->accesses, stop_rank(&now->stop) % LANE_COUNT, now->place.file);
}

// The whole run

static void fill_calls(const App *app, Page *page) {
    const Snapshot *now = app->debugger->now;
    show_timeline(page, now->run, now->grids, &now->stop, TIMELINE_REACH);
}

static void open_call(App *app, const Line *selected) {
    const Call *call = selected->subjects[SIDE_LEFT];
    const GridEntry *grid = selected->subjects[SIDE_RIGHT];
    const Call *first = &g_array_index(app->debugger->now->run->calls, Call, 0);
    debugger_send(app->debugger,
                  call != NULL ? (DebugCommand){COMMAND_CALL, .number = (uint64_t)(call - first)}
                               : (DebugCommand){COMMAND_GRID, .number = grid->number});
}

static const char *source_of(const char *file, const void *sources) {
    return g_hash_table_lookup((GHashTable *)sources, file);
}

static void fill_findings(const App *app, Page *page) {
    const Debugger *debugger = app->debugger;
    const RunResult *run = debugger->now->run;
    show_findings(page, SIDE_LEFT, run, debugger->covered, source_of, debugger->sources);
    page_gap(page);
    page_say(page, FG_HEADING, "How the run ends");
    show_outcome(page, SIDE_LEFT, run);
    show_notes(page, run);
    show_output(page, run->output);
    show_errors(page, "the program", run);
}

static size_t row_of_finding(const App *app, const Pager *pager) {
    for (size_t row = 0; app->debugger->finding != NULL && row < page_length(pager->page); row++)
        if (page_line(pager->page, row)->subjects[SIDE_LEFT] == app->debugger->finding)
            return row;
    return NO_ROW;
}

static void open_finding(App *app, const Line *selected) {
    const Finding *finding = selected->subjects[SIDE_LEFT];
    const Finding *first = &g_array_index(app->debugger->now->run->findings, Finding, 0);
    debugger_send(app->debugger,
                  (DebugCommand){COMMAND_FINDING, .number = (uint64_t)(finding - first)});
}

static void fill_ptx(const App *app, Page *page) {
    if (!needs_kernel(app->debugger->now, page))
        show_ptx(page, &app->debugger->now->ptx, PTX_REACH);
}

static void fill_points(const App *app, Page *page) {
    show_points(page, app->debugger->now->points, app->debugger->main_file);
    if (page_length(page) == 0)
        page_say(page, FG_FAINT,
                 "`b` sets a breakpoint at the source's cursor, `B` one with a condition, and `@` "
                 "one anywhere. `w` watches a cell of an array.");
}

static void open_point(App *app, const Line *selected) {
    const Point *point = selected->subjects[SIDE_LEFT];
    debugger_send(app->debugger,
                  (DebugCommand){point->is_enabled ? COMMAND_DISABLE : COMMAND_ENABLE,
                                 .number = point->number});
}

const ViewOps code_view = {"Source", fill_code, .is_stop = is_linked, .first_row = first_landmark};

// clang-format off
const ViewOps pane_views[DEBUG_PANE_COUNT] = {
    [DEBUG_PANE_VALUES] = {"Values", fill_values,
        .is_stop = has_subject, .first_row = row_of_change, .open = open_value,
        .opens = opens_value},
    [DEBUG_PANE_LANES] = {"Lanes", .fill = fill_lanes},
    [DEBUG_PANE_THREADS] = {"Threads", fill_threads,
        .is_stop = is_any_line, .first_row = row_of_thread, .open = open_thread},
    [DEBUG_PANE_ARRAY] = {"Array", .fill = fill_array},
    [DEBUG_PANE_ACCESS] = {"Access", .fill = fill_access},
    [DEBUG_PANE_CALLS] = {"Calls", fill_calls,
        .is_stop = has_subject, .first_row = first_landmark, .open = open_call},
    [DEBUG_PANE_FINDINGS] = {"Findings", fill_findings,
        .is_stop = is_landmark, .first_row = row_of_finding, .open = open_finding,
        .opens = has_subject},
    [DEBUG_PANE_PTX] = {"PTX", fill_ptx, .is_stop = is_any_line, .first_row = first_landmark},
    [DEBUG_PANE_POINTS] = {"Breaks", fill_points, .is_stop = has_subject, .open = open_point},
};
// clang-format on
