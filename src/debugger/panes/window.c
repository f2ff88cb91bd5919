#include "debugger/panes/window.h"

#include <math.h>

enum { REACH = 40, WRAP_WIDTH = 8 };

const char *array_of_interest(const ArraysReply *arrays, const char *former) {
    const char *best = NULL;
    int most = 0;
    for (size_t i = 0; i < arrays->count; i++) {
        const ListedArray *array = &arrays->arrays[i];
        const char *expression = g_intern_string(array->expression);
        const int interest = 1 + 2 * array->is_touched + (expression == former);
        if (interest > most && !array->shape.is_freed) {
            most = interest;
            best = expression;
        }
    }
    return best;
}

static const char *choose_array(DebugQueries *queries, GError **error) {
    const ArraysReply arrays = debug_query_arrays(queries);
    const char *expression = array_of_interest(&arrays, NULL);
    if (debug_reply_ok(arrays.error, error) && expression == NULL)
        debug_refuse(error, "The device holds no array at this moment.");
    return expression;
}

// A flat array of a square number of cells is most likely a matrix if the block has rows too, or
// if that number is no power of two, as the lengths of vectors tend to be.
static int64_t own_width(const ArrayShape *array, const Stop *stop) {
    if (array->width > 0)
        return array->width;
    const int64_t count = array->count;
    const int64_t side = llround(sqrt((double)count));
    const bool has_rows = stop->kernel != NULL && stop->block_size[1] > 1;
    return side * side == count && (has_rows || (count & (count - 1)) != 0) ? side : 0;
}

// Up to REACH of the numbers from `least` to `most`, with `middle` as near the middle as it can be.
static void surround(int64_t middle, int64_t least, int64_t most, int64_t *first, int64_t *count) {
    *count = MIN(most - least + 1, REACH);
    *first = CLAMP(middle - REACH / 2, least, most - *count + 1);
}

static void centre_on_cursor(ArrayWindow *window, const CellsReply *array, CursorRequest cursor) {
    const int64_t lowest = array->lowest;
    const int64_t highest = MAX(array->highest, lowest);
    const int64_t wanted = array->has_focus && !cursor.ignores_focus ? array->focus
                           : cursor.has_cell                         ? cursor.cell
                                                                     : array->origin;
    window->cursor = CLAMP(wanted, lowest, highest);
    const int64_t run = window_run_of(window, window->cursor);
    surround(run, window_run_of(window, lowest), window_run_of(window, highest), &window->first_run,
             &window->run_count);
    const int64_t last_offset = lowest < 0 ? window->width - 1 : MIN(window->width - 1, highest);
    surround(window->cursor - run * window->width, 0, last_offset, &window->first_offset,
             &window->offset_count);
}

// -1 outside the window.
static int64_t slot_of(const ArrayWindow *window, int64_t index) {
    const int64_t run = window_run_of(window, index);
    const int64_t down = run - window->first_run;
    const int64_t across = index - run * window->width - window->first_offset;
    const bool inside =
        down >= 0 && down < window->run_count && across >= 0 && across < window->offset_count;
    return inside ? down * window->offset_count + across : -1;
}

static void place_cells(ArrayWindow *window) {
    const CellsReply *reply = &window->reply;
    window->cells = g_new0(const ArrayCell *, (size_t)(window->run_count * window->offset_count));
    for (size_t i = 0; i < reply->count; i++) {
        const ArrayCell *cell = &reply->cells[i];
        const int64_t index = cell->index;
        if (slot_of(window, index) >= 0 && index >= reply->lowest && index <= reply->highest)
            window->cells[slot_of(window, index)] = cell;
    }
}

ArrayWindow *window_fetch(DebugSession *session, ArrayChoice choice, CursorRequest cursor,
                          GError **error) {
    g_autoptr(ArrayWindow) window = g_new0(ArrayWindow, 1);
    DebugQueries *queries = window->queries = debug_queries_new(session);
    if (choice.expression == NULL && !(choice.expression = choose_array(queries, error)))
        return NULL;
    const QueryExpression array = {choice.expression, cursor.frame, choice.in_hex ? "x" : NULL};
    const CellsReply whole = debug_query_cells(queries, array, choice.element, (CellRectangle){0});
    if (!debug_reply_ok(whole.error, error))
        return NULL;

    const int64_t width =
        choice.width > 0 ? choice.width : own_width(&whole.shape, debug_session_stop(session));
    window->width = width > 0 ? width : WRAP_WIDTH;
    window->is_matrix = width > 0;
    window->by_columns = choice.by_columns;
    centre_on_cursor(window, &whole, cursor);

    const CellRectangle rectangle = {window->first_run * window->width + window->first_offset,
                                     window->run_count, window->offset_count, window->width};
    window->reply = debug_query_cells(queries, array, choice.element, rectangle);
    if (!debug_reply_ok(window->reply.error, error))
        return NULL;
    window->expression = g_intern_string(choice.expression);
    place_cells(window);
    return g_steal_pointer(&window);
}

void window_free(ArrayWindow *window) {
    debug_queries_free(window->queries);
    g_free((void *)window->cells);
    g_free(window);
}

const ArrayCell *window_cell(const ArrayWindow *window, int64_t index) {
    const int64_t slot = slot_of(window, index);
    return slot >= 0 ? window->cells[slot] : NULL;
}

int64_t window_step(const ArrayWindow *window, int64_t rows, int64_t columns) {
    const int64_t lowest = window->reply.lowest;
    const int64_t highest = MAX(window->reply.highest, lowest);
    const int64_t from = window_run_of(window, window->cursor);
    const int64_t run = CLAMP(from + (window->by_columns ? columns : rows),
                              window_run_of(window, lowest), window_run_of(window, highest));
    const int64_t along =
        window->cursor - from * window->width + (window->by_columns ? rows : columns);
    const int64_t index = run * window->width + CLAMP(along, 0, window->width - 1);
    return CLAMP(index, lowest, highest);
}
