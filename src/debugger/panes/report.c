#include "debugger/panes/report.h"

#include "debugger/panes/access.h"
#include "debugger/panes/arrays.h"
#include "debugger/panes/grid.h"
#include "debugger/panes/lanes.h"
#include "debugger/panes/source.h"
#include "debugger/panes/stop.h"
#include "debugger/panes/threads.h"
#include "debugger/panes/timeline.h"
#include "debugger/panes/variables.h"
#include "debugger/session/queries.h"
#include "text/reports/findings.h"

enum { GRID_HEIGHT = 43, TIMELINE_REACH = 50, PTX_REACH = 10, CONTEXT_LINES = 2 };

static bool show_array(Page *page, DebugSession *session, ArrayChoice array, GError **error) {
    g_autoptr(ArrayWindow) window = window_fetch(session, array, (CursorRequest){0}, error);
    if (window != NULL)
        show_grid(page, window, GRID_HEIGHT, &(GridViewport){0});
    return window != NULL;
}

static bool show_lanes_pane(Page *page, DebugQueries *queries, GError **error) {
    const VariablesReply variables = debug_query_variables(queries, 0);
    if (!debug_reply_ok(variables.error, error))
        return false;
    const LaneTable table = debug_query_lane_table(queries, &variables, 1, 0);
    show_lane_table(page, &table, NULL);
    return debug_reply_ok(table.error, error);
}

static bool show_variables_pane(Page *page, DebugQueries *queries, GError **error) {
    const VariablesReply reply = debug_query_variables(queries, 0);
    if (reply.error == NULL)
        show_variables(page, &reply, NULL);
    return debug_reply_ok(reply.error, error);
}

static bool show_threads_pane(Page *page, DebugQueries *queries, const Stop *stop, GError **error) {
    const ThreadsReply reply = debug_query_threads(queries);
    if (reply.error == NULL) {
        show_thread_counts(page, &reply);
        show_threads(page, &reply, -1, stop->place.file);
    }
    return debug_reply_ok(reply.error, error);
}

static bool show_access_pane(Page *page, DebugQueries *queries, const Stop *stop, GError **error) {
    const AccessesReply reply = debug_query_accesses(queries);
    if (reply.error == NULL)
        show_accesses(page, &reply, stop_rank(stop) % LANE_COUNT, stop->place.file);
    return debug_reply_ok(reply.error, error);
}

static bool show_ptx_pane(Page *page, DebugQueries *queries, GError **error) {
    const PtxReply reply = debug_query_ptx(queries, 0);
    if (reply.error == NULL)
        show_ptx(page, &reply, PTX_REACH);
    return debug_reply_ok(reply.error, error);
}

bool show_array_list(Page *page, DebugSession *session, GError **error) {
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    const ArraysReply reply = debug_query_arrays(queries);
    if (reply.error == NULL)
        show_arrays(page, &reply, NULL, debug_session_stop(session)->place.file);
    return debug_reply_ok(reply.error, error);
}

bool show_pane(Page *page, DebugSession *session, DebugPane pane, ArrayChoice array,
               GError **error) {
    const RunResult *run = debug_session_run(session);
    const Stop *stop = debug_session_stop(session);
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    switch (pane) {
    case DEBUG_PANE_ARRAY:
        return show_array(page, session, array, error);
    case DEBUG_PANE_LANES:
        return show_lanes_pane(page, queries, error);
    case DEBUG_PANE_THREADS:
        return show_threads_pane(page, queries, stop, error);
    case DEBUG_PANE_ACCESS:
        return show_access_pane(page, queries, stop, error);
    case DEBUG_PANE_PTX:
        return show_ptx_pane(page, queries, error);
    case DEBUG_PANE_CALLS:
        show_timeline(page, run, debug_grids(session), stop, TIMELINE_REACH);
        return true;
    case DEBUG_PANE_FINDINGS:
        show_findings_alone(page, run);
        return true;
    case DEBUG_PANE_POINTS:
        show_points(page, debug_points(session), stop->place.file);
        return true;
    default:
        return stop->kernel != NULL ? show_variables_pane(page, queries, error)
                                    : show_array_list(page, session, error);
    }
}

bool show_stop_report(Page *page, DebugSession *session, const Guide *guide, GError **error) {
    const Stop *stop = debug_session_stop(session);
    const Place place = stop->place;
    add_stop_location(page_add(page), stop, page->width);
    const char *text = place.file != NULL ? debug_source(session, place.file) : NULL;
    if (text != NULL)
        show_marked_source(page,
                           &(MarkedSource){.file = place.file, .text = text, .present = place},
                           place.line - MIN(place.line, CONTEXT_LINES), place.line + CONTEXT_LINES);
    show_stop_note(page, stop);
    if (guide == NULL)
        return true;
    page_gap(page);
    if (!show_pane(page, session, guide->pane, guide->array, error))
        return false;
    page_gap(page);
    show_guidance(page, guide->says);
    return true;
}
