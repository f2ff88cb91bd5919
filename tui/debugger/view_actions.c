// The keys that choose what is on show, and move the cursors in it.

#include "debugger/panes/threads.h"
#include "tui/debugger/actions.h"

#define UNUSED int unused G_GNUC_UNUSED

// Panes

void choose_pane(App *app, int pane) {
    Debugger *debugger = app->debugger;
    debugger_focus(app, view_of_pane((DebugPane)pane));
    if (debugger->view_state.pane == (DebugPane)pane)
        return;
    debugger->view_state.pane = (DebugPane)pane;
    debugger_refresh(debugger);
}

bool is_in_view(const App *app, int view) {
    return app->view == (ViewId)view;
}

void swap_focus(App *app, UNUSED) {
    debugger_focus(app, app->view == VIEW_CODE ? view_of_pane(app->debugger->view_state.pane)
                                               : VIEW_CODE);
}

void toggle_zoom(App *app, UNUSED) {
    app->debugger->zoomed = !app->debugger->zoomed;
}

bool can_dismiss(const App *app, UNUSED) {
    const Debugger *debugger = app->debugger;
    return is_searching(app, 0) || debugger->zoomed || debugger->guiding ||
           debugger->remark != NULL;
}

void dismiss(App *app, UNUSED) {
    Debugger *debugger = app->debugger;
    if (is_searching(app, 0))
        search_end(&app->search);
    else if (debugger->remark != NULL)
        g_clear_pointer(&debugger->remark, g_free);
    else if (debugger->zoomed)
        debugger->zoomed = false;
    else
        debugger->guiding = false;
}

// Expressions

Place code_cursor(const App *app) {
    const Line *line = pager_selected(&app->panes[VIEW_CODE].pager);
    return line != NULL ? (Place){line->links[SIDE_LEFT].file, line->links[SIDE_LEFT].line}
                        : (Place){0};
}

const char *selected_expression(const App *app) {
    const Snapshot *now = app->debugger->now;
    if (app->view == view_of_pane(DEBUG_PANE_ARRAY) && now->window != NULL) {
        const ArrayCell *cell = window_cell(now->window, now->window->cursor);
        return cell != NULL ? g_intern_string(cell->expression) : NULL;
    }
    const Line *line = app->view == view_of_pane(DEBUG_PANE_VALUES) ? app_selected(app) : NULL;
    if (line == NULL)
        return NULL;
    const ShownVariable *variable = line->subjects[SIDE_LEFT];
    const ListedArray *array = snapshot_array_on(now, line);
    return g_intern_string(variable != NULL ? variable->expression
                           : array != NULL  ? array->expression
                                            : NULL);
}

bool has_selection(const App *app, UNUSED) {
    return selected_expression(app) != NULL;
}

static void print(App *app, const char *text) {
    if (*text != '\0')
        debugger_send(app->debugger, (DebugCommand){COMMAND_PRINT, .text = text});
}

void ask_to_print(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Print:", "a[i] * 2, or /x mask", NULL, print);
}

static void pin(App *app, const char *text) {
    ViewState *view_state = &app->debugger->view_state;
    if (*text == '\0' || g_ptr_array_find(view_state->pinned, text, NULL))
        return;
    g_ptr_array_add(view_state->pinned, (void *)text);
    if (view_state->pane != DEBUG_PANE_LANES)
        view_state->pane = DEBUG_PANE_VALUES;
    if (app->view != VIEW_CODE)
        debugger_focus(app, view_of_pane(view_state->pane));
    debugger_refresh(app->debugger);
}

void ask_to_pin(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Keep showing:", "row * n + col", NULL, pin);
}

// The cursors in the two pictures

bool has_cell_cursor(const App *app, UNUSED) {
    const Snapshot *now = app->debugger->now;
    return app->view == view_of_pane(DEBUG_PANE_ARRAY)
               ? now->window != NULL
               : app->view == view_of_pane(DEBUG_PANE_THREADS) && now->threads.thread_count > 0;
}

// The user has taken an interest in the array, so it stays on show from now on.
static ArrayChoice *hold_array(Debugger *debugger) {
    ViewState *view_state = &debugger->view_state;
    if (debugger->now->window != NULL && view_state->array.expression != view_state->shown_array)
        view_state_choose_array(view_state, (ArrayChoice){.expression = view_state->shown_array});
    return &view_state->array;
}

static void choose_cell(Debugger *debugger, int64_t cell) {
    hold_array(debugger);
    debugger->view_state.cell = cell;
    debugger_refresh(debugger);
}

static void choose_thread(App *app, int64_t rank) {
    app->debugger->thread_cursor = rank;
    app->panes[view_of_pane(DEBUG_PANE_THREADS)].state = PANE_MOVED;
}

void move_cell_cursor(App *app, int move) {
    Debugger *debugger = app->debugger;
    const int64_t page = MAX(debugger->rects[app->view].height - 4, 1);
    const int64_t downs[] = {[UP] = -1,          [DOWN] = 1,          [PAGE_UP] = -page,
                             [PAGE_DOWN] = page, [TOP] = -G_MAXINT32, [BOTTOM] = G_MAXINT32};
    const int64_t across = move == LEFT ? -1 : move == RIGHT;
    if (app->view == view_of_pane(DEBUG_PANE_ARRAY)) {
        choose_cell(debugger, window_step(debugger->now->window, downs[move], across));
        return;
    }
    const ThreadsReply *threads = &debugger->now->threads;
    const int64_t last = (int64_t)threads->thread_count - 1;
    const int64_t length = (int64_t)threads_in_a_row(threads);
    const int64_t row = debugger->thread_cursor / length;
    const int64_t rows = CLAMP(downs[move], -row, last / length - row);
    choose_thread(app, CLAMP(debugger->thread_cursor + rows * length + across, 0, last));
}

// The array

void show_array(App *app, const char *expression) {
    ViewState *view_state = &app->debugger->view_state;
    view_state_choose_array(view_state,
                            (ArrayChoice){.expression = *expression != '\0' ? expression : NULL});
    view_state->pane = DEBUG_PANE_ARRAY;
    debugger_focus(app, view_of_pane(DEBUG_PANE_ARRAY));
    debugger_refresh(app->debugger);
}

void ask_for_array(App *app, UNUSED) {
    const bool on_variable = app->view == view_of_pane(DEBUG_PANE_VALUES);
    prompt_ask(&app->prompt, "Array or pointer:", "or none, to follow the accesses",
               on_variable ? selected_expression(app) : NULL, show_array);
}

bool shows_array(const App *app, UNUSED) {
    return app->debugger->view_state.pane == DEBUG_PANE_ARRAY;
}

bool shows_grid(const App *app, UNUSED) {
    return shows_array(app, 0) && app->debugger->now->window != NULL;
}

void next_array(App *app, int direction) {
    const Snapshot *now = app->debugger->now;
    const size_t count = now->arrays.count;
    if (count == 0)
        return;
    size_t shown = direction > 0 ? count - 1 : 0;
    for (size_t i = 0; now->window != NULL && i < count; i++)
        if (g_str_equal(now->arrays.arrays[i].expression, now->window->expression))
            shown = i;
    const ListedArray *next = &now->arrays.arrays[(shown + count + (size_t)direction) % count];
    show_array(app, g_intern_string(next->expression));
}

static void set_width(App *app, const char *text) {
    guint64 width = 0;
    if (*text != '\0' && !g_ascii_string_to_unsigned(text, 10, 1, WIDEST_ARRAY, &width, NULL)) {
        app_tell(app, "A width is a whole number of elements, from 1 to 1,000,000,000.");
        return;
    }
    hold_array(app->debugger)->width = (unsigned)width;
    debugger_refresh(app->debugger);
}

void ask_for_width(App *app, UNUSED) {
    prompt_ask(&app->prompt,
               app->debugger->view_state.array.by_columns ? "Elements in a column:"
                                                          : "Elements in a row:",
               "or none, for the array's own", NULL, set_width);
}

void widen_array(App *app, int cells) {
    const int64_t width = app->debugger->now->window->width + cells;
    hold_array(app->debugger)->width = (unsigned)CLAMP(width, 1, WIDEST_ARRAY);
    debugger_refresh(app->debugger);
}

static void set_element(App *app, const char *text) {
    ArrayChoice choice = *hold_array(app->debugger);
    choice.element = *text != '\0' ? text : NULL;
    view_state_choose_array(&app->debugger->view_state, choice);
    debugger_refresh(app->debugger);
}

void ask_for_element(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Read as:", "int, float, char...; or none, for its own", NULL,
               set_element);
}

void toggle_order(App *app, UNUSED) {
    ArrayChoice *choice = hold_array(app->debugger);
    choice->by_columns = !choice->by_columns;
    debugger_refresh(app->debugger);
}

void toggle_hex(App *app, UNUSED) {
    ArrayChoice *choice = hold_array(app->debugger);
    choice->in_hex = !choice->in_hex;
    debugger_refresh(app->debugger);
}

// The mouse

// A click selects, and a click on the selected line is Enter. In the source's margin it is `b`.
static void click_in(App *app, ViewId view, int y, int x) {
    enum { MARGIN_WIDTH = 4 };
    Debugger *debugger = app->debugger;
    Pager *pager = &app->panes[view].pager;
    const size_t row = pager->top + (size_t)y;
    const bool again =
        app->view == view && row < page_length(pager->page) && pager_is_selected(pager, row);
    debugger_focus(app, view);
    int64_t index = 0;
    if (view == view_of_pane(DEBUG_PANE_ARRAY) && has_cell_cursor(app, 0)) {
        if (grid_cell_at(debugger->now->window, &debugger->grid_viewport, (int)row, x, &index))
            choose_cell(debugger, index);
    } else if (has_cell_cursor(app, 0)) {
        if ((index = thread_at(&debugger->now->threads, row - pager->page->pinned, x)) >= 0)
            focus_rank(app, index);
    } else if (pager_select(pager, row) && view == VIEW_CODE && x < MARGIN_WIDTH) {
        toggle_breakpoint(app, 0);
    } else if (again && can_open(app, 0)) {
        open_selected(app, 0);
    }
}

void click_pane(App *app, int row, int column) {
    for (ViewId view = VIEW_CODE; view < VIEW_COUNT && is_at_stop(app, 0); view++) {
        const PaneRect rect = app->debugger->rects[view];
        if (row >= rect.top && row < rect.top + rect.height && column >= rect.left &&
            column < rect.left + rect.width) {
            click_in(app, view, row - rect.top, column - rect.left);
            return;
        }
    }
}
