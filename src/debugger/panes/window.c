#include "debugger/panes/window.h"

#include <math.h>

#include "debugger/panes/question.h"

enum { REACH = 40, WRAP_WIDTH = 8 };

const char *array_of_interest(const json_t *arrays, const char *former) {
    const char *best = NULL;
    int most = 0;
    for (size_t i = 0; i < answer_count(arrays, "arrays"); i++) {
        const json_t *array = answer_item(arrays, "arrays", i);
        const char *expression = g_intern_string(answer_text(array, "expression"));
        const int interest = 1 + 2 * answer_flag(array, "touched") + (expression == former);
        if (interest > most && !answer_flag(array, "freed")) {
            most = interest;
            best = expression;
        }
    }
    return best;
}

static const char *choose_array(DebugSession *session, GError **error) {
    json_auto_t *arrays = ask_about(session, "arrays", error);
    const char *expression = array_of_interest(arrays, NULL);
    if (arrays != NULL && expression == NULL)
        g_set_error_literal(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED,
                            "The device holds no array at this moment.");
    return expression;
}

static json_t *cells_question(ArrayChoice choice, size_t frame) {
    return json_pack("{ss ss sI ss* ss*}", "ask", "cells", "expression", choice.expression, "frame",
                     (json_int_t)frame, "element", choice.element, "format",
                     choice.in_hex ? "x" : NULL);
}

// A flat array of a square number of cells is most likely a matrix if the block has rows too, or
// if that number is no power of two, as the lengths of vectors tend to be.
static int64_t own_width(const json_t *array, const Stop *stop) {
    if (answer_number(array, "width") > 0)
        return answer_number(array, "width");
    const int64_t count = answer_number(array, "count");
    const int64_t side = llround(sqrt((double)count));
    const bool has_rows = stop->kernel != NULL && stop->block_size[1] > 1;
    return side * side == count && (has_rows || (count & (count - 1)) != 0) ? side : 0;
}

// Up to REACH of the numbers from `least` to `most`, with `middle` as near the middle as it can be.
static void surround(int64_t middle, int64_t least, int64_t most, int64_t *first, int64_t *count) {
    *count = MIN(most - least + 1, REACH);
    *first = CLAMP(middle - REACH / 2, least, most - *count + 1);
}

static void centre_on_cursor(ArrayWindow *window, const json_t *array, CursorRequest cursor) {
    const int64_t lowest = answer_number(array, "lowest");
    const int64_t highest = MAX(answer_number(array, "highest"), lowest);
    const int64_t wanted = answer_has(array, "focus") && !cursor.ignores_focus
                               ? answer_number(array, "focus")
                           : cursor.has_cell ? cursor.cell
                                             : answer_number(array, "origin");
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
    const json_t *reply = window->reply;
    window->cells = g_new0(const json_t *, (size_t)(window->run_count * window->offset_count));
    for (size_t i = 0; i < answer_count(reply, "cells"); i++) {
        const json_t *cell = answer_item(reply, "cells", i);
        const int64_t index = answer_number(cell, "index");
        if (slot_of(window, index) >= 0 && index >= answer_number(reply, "lowest") &&
            index <= answer_number(reply, "highest"))
            window->cells[slot_of(window, index)] = cell;
    }
}

ArrayWindow *window_fetch(DebugSession *session, ArrayChoice choice, CursorRequest cursor,
                          GError **error) {
    if (choice.expression == NULL && !(choice.expression = choose_array(session, error)))
        return NULL;
    json_t *question = cells_question(choice, cursor.frame);
    json_object_set_new(question, "count", json_integer(1));
    json_auto_t *array = ask_one(session, question, error);
    if (array == NULL)
        return NULL;

    g_autoptr(ArrayWindow) window = g_new0(ArrayWindow, 1);
    const int64_t width =
        choice.width > 0 ? choice.width : own_width(array, debug_session_stop(session));
    window->width = width > 0 ? width : WRAP_WIDTH;
    window->is_matrix = width > 0;
    window->by_columns = choice.by_columns;
    centre_on_cursor(window, array, cursor);

    question = cells_question(choice, cursor.frame);
    json_object_update_new(
        question, json_pack("{sI sI sI sI}", "first",
                            (json_int_t)window->first_run * window->width + window->first_offset,
                            "rows", (json_int_t)window->run_count, "columns",
                            (json_int_t)window->offset_count, "stride", (json_int_t)window->width));
    window->reply = ask_one(session, question, error);
    if (window->reply == NULL)
        return NULL;
    window->expression = g_intern_string(choice.expression);
    place_cells(window);
    return g_steal_pointer(&window);
}

void window_free(ArrayWindow *window) {
    json_decref(window->reply);
    g_free((void *)window->cells);
    g_free(window);
}

const json_t *window_cell(const ArrayWindow *window, int64_t index) {
    const int64_t slot = slot_of(window, index);
    return slot >= 0 ? window->cells[slot] : NULL;
}

int64_t window_step(const ArrayWindow *window, int64_t rows, int64_t columns) {
    const int64_t lowest = answer_number(window->reply, "lowest");
    const int64_t highest = MAX(answer_number(window->reply, "highest"), lowest);
    const int64_t from = window_run_of(window, window->cursor);
    const int64_t run = CLAMP(from + (window->by_columns ? columns : rows),
                              window_run_of(window, lowest), window_run_of(window, highest));
    const int64_t along =
        window->cursor - from * window->width + (window->by_columns ? rows : columns);
    const int64_t index = run * window->width + CLAMP(along, 0, window->width - 1);
    return CLAMP(index, lowest, highest);
}
