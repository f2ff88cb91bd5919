// The debugger's screen. A narrow one has the source above one pane. A wide one has two columns,
// and room for the values and the threads as well.

#include "tui/screen/layout.h"

#include "debugger/panes/stop.h"
#include "text/reports/pair.h"
#include "tui/debugger/actions.h"

enum { TWO_COLUMNS_WIDTH = 120, ROOMY_HEIGHT = 32, TRACK_WIDTH = 20 };

// The header

// ━━━━●───────
static void add_track(ScreenFrame *frame, Line *bar, const Stop *stop) {
    const double share = stop->last_time > 0 ? (double)stop->time / (double)stop->last_time : 0;
    const int present = (int)(share * (TRACK_WIDTH - 1) + 0.5);
    for (int i = 0; i < TRACK_WIDTH; i++) {
        frame_add_hotspot(frame, bar->width, bar->width + 1, go_to_share,
                          1000 * i / (TRACK_WIDTH - 1));
        line_add(bar, i <= present ? FG_ACCENT : FG_RULE,
                 i < present    ? "━"
                 : i == present ? "●"
                                : "─");
    }
}

static void lay_out_title(ScreenFrame *frame, const App *app) {
    const Debugger *debugger = app->debugger;
    const int edge = frame->screen->width - frame->margin;
    Line *bar = frame_add_row(frame);
    line_add(bar, FG_GOOD_STRONG, "cudalab");
    line_add(bar, FG_FAINT, " › debug › ");
    line_add(bar, FG_STRONG, debugger->title);
    const char *file = debugger->now != NULL ? debugger->now->place.file : NULL;
    if (file != NULL && !g_str_equal(file, debugger->main_file)) {
        g_autofree char *name = g_path_get_basename(file);
        g_autoptr(Line) other = line_new();
        line_addf(other, FG_ACCENT, " › %s", name);
        line_clip(bar, MAX(edge - TRACK_WIDTH - (int)sizeof "sim " - other->width, edge / 3));
        line_append(bar, other);
    }

    g_autoptr(Line) tail = line_new();
    if (debugger_is_slow(debugger))
        add_pending_command(tail, debugger);
    else
        line_add(tail, FG_FAINT, "sim ");
    const bool tracked = debugger->now != NULL && is_at_stop(app, 0);
    line_justify(bar, tail, edge - (tracked ? TRACK_WIDTH : 0));
    if (tracked)
        add_track(frame, bar, &debugger->now->stop);
    line_pad(bar, frame->screen->width);
    line_fill_background(bar, BG_BAR);
}

static void lay_out_stop_location(ScreenFrame *frame, const Stop *stop) {
    static const char *const follows[] = {
        [FOLLOW_THREAD] = "thread", [FOLLOW_WARP] = "warp", [FOLLOW_BLOCK] = "block"};
    const int edge = frame->screen->width - frame->margin;
    g_autoptr(Line) tail = line_new();
    if (stop->kernel != NULL) {
        line_add(tail, FG_FAINT, " by ");
        line_add(tail, FG_ACCENT, follows[stop->follow]);
    }
    Line *row = frame_add_row(frame);
    add_stop_location(row, stop, frame_width(frame) - tail->width - (tail->width > 0));
    line_justify(row, tail, edge);
    frame_add_hotspot(frame, edge - tail->width, edge, next_follow, 0);
}

void lay_out_debug_header(ScreenFrame *frame, const App *app) {
    lay_out_title(frame, app);
    if (app->debugger->now != NULL && app->view != VIEW_HELP)
        lay_out_stop_location(frame, &app->debugger->now->stop);
}

// Neighbours share the column of a bracket. Where the names do not fit, only the open tab has one.
static void lay_out_tabs(ScreenFrame *frame, const App *app) {
    enum { WIDTH_WITH_NAMES = 80, WIDTH_WITH_GAPS = 100 };
    const Debugger *debugger = app->debugger;
    const int width = frame->screen->width;
    Line *row = page_add(frame->screen);
    line_pad(row, frame->margin - 1);
    for (DebugPane pane = 0; pane < DEBUG_PANE_COUNT; pane++) {
        const bool open = pane == debugger->view_state.pane;
        const bool follows_open = pane == debugger->view_state.pane + 1;
        line_pad(row, row->width + (pane > 0 && width >= WIDTH_WITH_GAPS ? 1 + follows_open : 0));
        line_add(row, FG_KEY, open ? "[" : follows_open ? "" : " ");
        const size_t start = line_length(row);
        const bool alarming = pane == DEBUG_PANE_FINDINGS && has_findings(app, 0);
        line_addf(row, open ? FG_KEY : FG_FAINT, "%d", (int)pane + 1);
        if (open || width >= WIDTH_WITH_NAMES)
            line_addf(row,
                      open       ? FG_STRONG
                      : alarming ? FG_BAD
                                 : FG_PLAIN,
                      " %s", pane_views[pane].name);
        frame_add_hotspot(frame, (int)start, row->width, choose_pane, (int)pane);
        line_add(row, FG_KEY, open ? "]" : "");
        if (app->view == view_of_pane(pane))
            line_highlight(row, start - 1, line_length(row), BG_CURSOR);
    }
    line_pad(row, width);
    line_fill_background(row, BG_BAR);
}

// The notes

// Every remark starts with its sign, so the notes need no rule.
static Page *notes_of(const Debugger *debugger, int width, int room) {
    Page *notes = page_new(width);
    g_autoptr(Line) lead = line_of(FG_KEY, "› ");
    if (debugger->remark != NULL)
        page_say_under(notes, lead, FG_PLAIN, debugger->remark);
    else if (debugger->guiding)
        show_guidance(notes, debugger->guide.says);
    else
        show_stop_note(notes, &debugger->now->stop);
    if ((int)page_length(notes) > room) {
        g_ptr_array_set_size(notes->lines, room);
        line_add(page_line(notes, (size_t)room - 1), FG_FAINT, " …");
    }
    return notes;
}

static void lay_out_notes(ScreenFrame *frame, const Page *notes) {
    for (size_t i = 0; i < page_length(notes); i++) {
        Line *row = frame_add_row(frame);
        line_append(row, page_line(notes, i));
        line_clip(row, frame->screen->width);
        line_pad(row, frame->screen->width);
        line_fill_background(row, BG_BLOCK);
    }
}

// Panes. Each has a column for the cursor at its left, and one for the scroll bar at its right.

// Adds a view to a column of the screen that starts at row `top` and column `left`.
static void add_pane(Page *column, App *app, ViewId view, int top, int left, int height) {
    PaneRect *rect = &app->debugger->rects[view];
    Pager *pager = &app->panes[view].pager;
    *rect = (PaneRect){top + (int)page_length(column), left + 1, height, column->width - 2};
    // The Array pane depends on its height, and the Threads pane on the focus.
    if (view == view_of_pane(DEBUG_PANE_ARRAY) || view == view_of_pane(DEBUG_PANE_THREADS))
        app_refill(app, view);
    const size_t first_row = refresh_pane(app, view, rect->width);
    if (pager->page->pinned > 0) {
        Line *line = page_add(column);
        line_pad(line, 1);
        line_append(line, page_line(pager->page, 0));
        rect->top++;
        rect->height--;
    }
    pager_set_height(pager, rect->height);
    pager_jump(pager, first_row);
    for (int y = 0; y < rect->height; y++)
        add_pane_row(page_add(column), app, view, y, 1);
}

static void add_headed_pane(Page *column, App *app, ViewId view, int top, int left, int height) {
    g_autoptr(Line) title = line_of(app->view == view ? FG_KEY : FG_FAINT, app->views[view]->name);
    show_head(column, title);
    add_pane(column, app, view, top, left, height - 1);
}

static int next_row(const ScreenFrame *frame) {
    return (int)page_length(frame->screen);
}

static void lay_out_across(ScreenFrame *frame, App *app, ViewId view, int height) {
    g_autoptr(Page) column = page_new(frame_width(frame) + 2);
    add_pane(column, app, view, next_row(frame), frame->margin - 1, height);
    page_indent(frame->screen, frame->margin - 1, column);
}

// The notes take their room from the source, so that the pane stays where it is.
static void lay_out_stacked(ScreenFrame *frame, App *app, const Page *notes, int height) {
    enum { LEAST_CODE = 3 };
    const int room = height - 1 - (int)page_length(notes);
    const int pane_height = MAX(MIN(frame->height / 2 - 2, room - LEAST_CODE), 1);
    lay_out_across(frame, app, VIEW_CODE, room - pane_height);
    lay_out_notes(frame, notes);
    lay_out_tabs(frame, app);
    lay_out_across(frame, app, view_of_pane(app->debugger->now->pane), pane_height);
}

static void lay_out_columns(ScreenFrame *frame, App *app, int height) {
    enum { LEAST_CODE = 62, MOST_CODE = 90, SIXTEEN_CELLS = 71 };
    const DebugPane chosen = app->debugger->now->pane;
    const DebugPane lower = chosen != DEBUG_PANE_VALUES              ? chosen
                            : snapshot_in_kernel(app->debugger->now) ? DEBUG_PANE_THREADS
                                                                     : DEBUG_PANE_CALLS;
    const int top = next_row(frame);
    const int room = page_columns_room(frame->screen);
    g_autoptr(Page) left =
        page_new(CLAMP(room - SIXTEEN_CELLS, MIN(room / 2, LEAST_CODE), MOST_CODE));
    g_autoptr(Page) right = page_new(room - left->width);
    const int right_start = frame->screen->width - right->width;

    const bool with_threads = lower != DEBUG_PANE_THREADS && frame->height >= ROOMY_HEIGHT;
    const int threads = with_threads ? height / 3 : 0;
    add_headed_pane(left, app, VIEW_CODE, top, 0, height - threads);
    if (with_threads)
        add_headed_pane(left, app, view_of_pane(DEBUG_PANE_THREADS), top, 0, threads);

    const int values = chosen == DEBUG_PANE_VALUES ? height * 3 / 5 : height * 2 / 5;
    add_headed_pane(right, app, view_of_pane(DEBUG_PANE_VALUES), top, right_start, values);
    add_headed_pane(right, app, view_of_pane(lower), top, right_start, height - values);
    page_beside(frame->screen, left, right);
}

// The snapshot's pane lags behind the chosen one until the pending command has fetched it.
static ViewId zoomed_view(const App *app) {
    const Debugger *debugger = app->debugger;
    const bool chosen = app->view == view_of_pane(debugger->view_state.pane);
    return chosen ? view_of_pane(debugger->now->pane) : app->view;
}

void lay_out_debug_body(ScreenFrame *frame, App *app, int height) {
    enum { LEAST_COLUMNS_HEIGHT = 20 };
    Debugger *debugger = app->debugger;
    if (debugger->now == NULL) {
        lay_out_across(frame, app, VIEW_CODE, height);
        return;
    }
    // The source's cursor counts even while the source is hidden.
    Pane *code = &app->panes[VIEW_CODE];
    if (debugger->zoomed && app->view != VIEW_CODE && code->pager.page != NULL)
        pager_jump(&code->pager, refresh_pane(app, VIEW_CODE, code->pager.page->width));
    for (ViewId view = VIEW_CODE; view < VIEW_COUNT; view++)
        debugger->rects[view].height = 0;

    g_autoptr(Page) notes = notes_of(debugger, frame_width(frame), MAX(height * 2 / 7, 1));
    const int room = height - 1 - (int)page_length(notes);
    const bool wide =
        frame->screen->width >= TWO_COLUMNS_WIDTH && frame->height >= LEAST_COLUMNS_HEIGHT;
    if (!debugger->zoomed && !wide) {
        lay_out_stacked(frame, app, notes, height);
    } else {
        lay_out_tabs(frame, app);
        if (debugger->zoomed)
            lay_out_across(frame, app, zoomed_view(app), room);
        else
            lay_out_columns(frame, app, room);
        lay_out_notes(frame, notes);
    }
    // A pane that a click had chosen may have gone with the width.
    if (debugger->pending == NULL && debugger->rects[app->view].height == 0)
        debugger_focus(app, VIEW_CODE);
}
