#include "debugger/panes/report.h"

#include "debugger/panes/access.h"
#include "debugger/panes/arrays.h"
#include "debugger/panes/grid.h"
#include "debugger/panes/lanes.h"
#include "debugger/panes/question.h"
#include "debugger/panes/source.h"
#include "debugger/panes/stop.h"
#include "debugger/panes/threads.h"
#include "debugger/panes/timeline.h"
#include "debugger/panes/variables.h"
#include "text/reports/findings.h"

enum { GRID_HEIGHT = 43, TIMELINE_REACH = 50, PTX_REACH = 10, CONTEXT_LINES = 2 };

static bool show_array(Page *page, DebugSession *session, ArrayChoice array, GError **error) {
    g_autoptr(ArrayWindow) window = window_fetch(session, array, (CursorRequest){0}, error);
    if (window != NULL)
        show_grid(page, window, GRID_HEIGHT, &(GridViewport){0});
    return window != NULL;
}

static bool show_warp(Page *page, DebugSession *session, GError **error) {
    json_auto_t *variables = ask_about(session, "variables", error);
    json_auto_t *lanes = variables != NULL ? ask_lanes_of(session, variables, 0, error) : NULL;
    show_warp_variables(page, lanes, NULL);
    return lanes != NULL;
}

static bool show_answer(Page *page, DebugSession *session, DebugPane pane, GError **error) {
    const Stop *stop = debug_session_stop(session);
    const char *const topics[] = {[DEBUG_PANE_VALUES] =
                                      stop->kernel != NULL ? "variables" : "arrays",
                                  [DEBUG_PANE_THREADS] = "threads",
                                  [DEBUG_PANE_ACCESS] = "accesses",
                                  [DEBUG_PANE_PTX] = "ptx"};
    json_auto_t *reply = ask_about(session, topics[pane], error);
    if (reply == NULL)
        return false;
    if (pane == DEBUG_PANE_THREADS) {
        show_thread_counts(page, reply);
        show_threads(page, reply, -1, stop->place.file);
    } else if (pane == DEBUG_PANE_ACCESS) {
        show_accesses(page, reply, stop_rank(stop) % LANE_COUNT, stop->place.file);
    } else if (pane == DEBUG_PANE_PTX) {
        show_ptx(page, reply, PTX_REACH);
    } else if (stop->kernel != NULL) {
        show_variables(page, reply, NULL);
    } else {
        show_arrays(page, reply, NULL, stop->place.file);
    }
    return true;
}

bool show_pane(Page *page, DebugSession *session, DebugPane pane, ArrayChoice array,
               GError **error) {
    const RunResult *run = debug_session_run(session);
    switch (pane) {
    case DEBUG_PANE_ARRAY:
        return show_array(page, session, array, error);
    case DEBUG_PANE_LANES:
        return show_warp(page, session, error);
    case DEBUG_PANE_CALLS:
        show_timeline(page, run, debug_grids(session), debug_session_stop(session), TIMELINE_REACH);
        return true;
    case DEBUG_PANE_FINDINGS:
        show_findings_alone(page, run);
        return true;
    case DEBUG_PANE_POINTS:
        show_points(page, debug_points(session), debug_session_stop(session)->place.file);
        return true;
    default:
        return show_answer(page, session, pane, error);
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
