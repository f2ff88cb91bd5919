#include "tui/screen/actions.h"

#include "tui/views/view_source.h"

#define UNUSED int unused G_GNUC_UNUSED

enum { PAN_COLUMNS = 16 };

static Pager *pager(App *app) {
    return &app->panes[app->view].pager;
}

static bool is_covered(const App *app) {
    return app->view != app->beneath;
}

// Screens

void show_view(App *app, int view) {
    app_show(app, (ViewId)view);
}

void toggle_view(App *app, int view) {
    app_show(app, app->view == (ViewId)view ? app->beneath : (ViewId)view);
}

bool on_tab(const App *app, UNUSED) {
    return app->view < TAB_COUNT;
}

void turn_tab(App *app, int direction) {
    show_view(app, ((int)app->view + TAB_COUNT + direction) % TAB_COUNT);
}

bool can_follow(const App *app, int side) {
    return app_can_follow(app, (Side)side);
}

void follow(App *app, int side) {
    app_follow(app, (Side)side);
}

// Steps, cases and runs

bool has_step(const App *app, int direction) {
    if (!in_lesson(app, 0) || lesson_state_is_attempt(app->lesson_state) || app->view == VIEW_SPEED)
        return false;
    return app->lesson_state->step !=
           (direction > 0 ? lesson_fixed_step(app->lesson_state->lesson) : 1);
}

void go_step(App *app, int direction) {
    app_go(app, app->lesson_state->step + (unsigned)direction, app->lesson_state->case_number);
}

bool has_cases(const App *app, UNUSED) {
    return in_lesson(app, 0) && app->lesson_state->lesson->case_count > 1;
}

void next_case(App *app, UNUSED) {
    app_go(app, app->lesson_state->step,
           app->lesson_state->case_number % app->lesson_state->lesson->case_count + 1);
}

bool has_hints(const App *app, UNUSED) {
    const Step *step = on_tab(app, 0) ? lesson_state_step(app->lesson_state) : NULL;
    return step != NULL && step->hints[0] != NULL;
}

// Hints that were put away come back as they were. After the last, the key puts them away.
void next_hint(App *app, UNUSED) {
    const unsigned seen = lesson_state_hints_seen(app->lesson_state);
    const bool more = lesson_state_step(app->lesson_state)->hints[seen] != NULL;
    if (seen == 0 || (app->hinting && more))
        lesson_state_take_hint(app->lesson_state);
    app->hinting = !app->hinting || more;
}

bool is_idle(const App *app, UNUSED) {
    return in_lesson(app, 0) && !is_running(app, 0);
}

void rerun(App *app, UNUSED) {
    lesson_state_rerun(app->lesson_state);
    app_results_changed(app);
    app_refill(app, VIEW_LESSON);
    app_refill(app, VIEW_SOURCE);
}

bool is_running(const App *app, UNUSED) {
    return app->lesson_state != NULL &&
           lesson_state_run(app->lesson_state)->status == STEP_RUN_RUNNING;
}

void cancel(App *app, UNUSED) {
    lesson_state_cancel(app->lesson_state);
}

// The Source tab

bool shows_diff(const App *app, UNUSED) {
    return app->view == VIEW_SOURCE && source_shows_diff(app);
}

// From the last step, the next one is the fixed program.
bool can_diff_with(const App *app, int against_next) {
    return shows_diff(app, 0) && !lesson_state_is_attempt(app->lesson_state) &&
           app->lesson_state->step < app->lesson_state->lesson->step_count &&
           app->source.against_next != against_next;
}

static void reopen_source(App *app) {
    app->source.target = (Link){0};
    app->panes[VIEW_SOURCE].state = PANE_NEW;
}

void diff_with_next(App *app, int against_next) {
    app->source.against_next = against_next;
    reopen_source(app);
}

void toggle_layout(App *app, UNUSED) {
    const bool two_columns = source_is_side_by_side(app, pager(app)->page);
    app->source.layout = two_columns ? LAYOUT_UNIFIED : LAYOUT_SIDE_BY_SIDE;
    app_refill(app, VIEW_SOURCE);
}

bool has_other_file(const App *app, UNUSED) {
    return app->view == VIEW_SOURCE &&
           (source_has_two_programs(app) || app->lesson_state->extras->len > 0);
}

// With one program, the first three showings are all the same.
void next_file(App *app, UNUSED) {
    const unsigned least = source_has_two_programs(app) ? SHOW_STEP : SHOW_EXTRA;
    const unsigned next = MAX(app->source.showing + 1, least);
    app->source.showing = next < SHOW_EXTRA + app->lesson_state->extras->len ? next : SHOW_DIFF;
    reopen_source(app);
}

// Moving and searching

void move_line(App *app, int direction) {
    pager_step(pager(app), direction);
}

void move_rows(App *app, int rows) {
    pager_scroll(pager(app), rows);
}

void move_half_pages(App *app, int halves) {
    move_rows(app, halves * MAX((pager(app)->height - 1) / 2, 1));
}

void move_landmark(App *app, int direction) {
    pager_jump(pager(app), pager_find(pager(app), pager_place(pager(app)), direction, is_landmark));
}

bool can_pan(const App *app, int direction) {
    return (direction > 0 ? pager_overhang(app_pager(app)) : app_pager(app)->pan) > 0;
}

void pan(App *app, int direction) {
    pager_pan(pager(app), direction * PAN_COLUMNS);
}

void begin_search(App *app, UNUSED) {
    search_begin(&app->search, pager(app));
}

bool has_matches(const App *app, UNUSED) {
    return is_searching(app, 0) && !app->views[app->view]->filters;
}

void next_match(App *app, int direction) {
    search_again(&app->search, pager(app), direction);
}

// Leaving

bool can_return(const App *app, UNUSED) {
    return app->view == VIEW_SOURCE && app->jumped_from != VIEW_SOURCE;
}

// Undoes the latest thing that is still on the screen.
void go_back(App *app, UNUSED) {
    if (is_searching(app, 0))
        search_end(&app->search);
    else if (app->hinting && !is_covered(app))
        app->hinting = false;
    else if (can_return(app, 0))
        app_show(app, app->jumped_from);
    else if (can_leave(app, 0))
        leave(app, 0);
}

bool can_leave(const App *app, UNUSED) {
    return app->view != VIEW_LIST;
}

void leave(App *app, UNUSED) {
    if (is_covered(app))
        app_show(app, app->beneath);
    else
        app_close_lesson(app);
}

void quit(App *app, UNUSED) {
    app->quitting = true;
}

void suspend(App *app G_GNUC_UNUSED, UNUSED) {
    terminal_suspend();
}

void repaint(App *app G_GNUC_UNUSED, UNUSED) {
    terminal_repaint();
}
