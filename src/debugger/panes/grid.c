#include "debugger/panes/grid.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_VALUE = 22, TITLE_WIDTH = 78, OTHER_LINES = 3 };

typedef struct {
    char letter;
    char sign;
    Foreground foreground;
    Background background;
    const char *meaning;
} CellMark;

// A cell is drawn in the style of its first mark. For 'o' and 'u', the value itself is the sign.
static const CellMark MARKS[] = {
    {'W', 'W', FG_WARNING_STRONG, BG_BLOCK, "about to be written"},
    {'R', 'R', FG_KEY, BG_BLOCK, "about to be read"},
    {'w', 'w', FG_WARNING, BG_NONE, "just written"},
    {'r', 'r', FG_GOOD, BG_NONE, "just read"},
    {'o', '!', FG_BAD, BG_NONE, "out of bounds"},
    {'u', '?', FG_FAINT, BG_NONE, "never written"},
};
enum { MARK_COUNT = G_N_ELEMENTS(MARKS), ACCESS_MARKS = 4 };

static bool has_mark(const ArrayCell *cell, char letter) {
    return cell != NULL && strchr(cell->marks, letter) != NULL;
}

// A range of rows or of columns.
typedef struct {
    int64_t first;
    int64_t count;
} IndexRange;

static IndexRange fetched_rows(const ArrayWindow *window) {
    return window->by_columns ? (IndexRange){window->first_offset, window->offset_count}
                              : (IndexRange){window->first_run, window->run_count};
}

static IndexRange fetched_columns(const ArrayWindow *window) {
    return window->by_columns ? (IndexRange){window->first_run, window->run_count}
                              : (IndexRange){window->first_offset, window->offset_count};
}

static int64_t index_at(const ArrayWindow *window, int64_t row, int64_t column) {
    return window->by_columns ? column * window->width + row : row * window->width + column;
}

// As many of `fetched` as there is room for, with the cursor among them: from `first` if possible.
static IndexRange visible_range(IndexRange fetched, int64_t room, int64_t first, int64_t cursor) {
    const int64_t count = CLAMP(room, 1, fetched.count);
    if (cursor < first - 1 || cursor > first + count)
        first = cursor - count / 2;
    first = CLAMP(first, cursor - count + 1, cursor);
    return (IndexRange){CLAMP(first, fetched.first, fetched.first + fetched.count - count), count};
}

static Line *value_of(const ArrayCell *cell) {
    const CellMark *mark = MARKS;
    while (mark < MARKS + MARK_COUNT && !has_mark(cell, mark->letter))
        mark++;
    const bool touched = mark < MARKS + ACCESS_MARKS;
    const bool reads = has_mark(cell, 'R') || has_mark(cell, 'r');
    const bool wrong = touched && (has_mark(cell, 'o') || (reads && has_mark(cell, 'u')));
    const Foreground foreground = wrong                       ? FG_BAD_STRONG
                                  : mark < MARKS + MARK_COUNT ? mark->foreground
                                                              : FG_PLAIN;

    Line *value = line_new();
    add_brief_value(value, foreground, cell != NULL ? cell->text : "", WIDEST_VALUE);
    line_addf(value, foreground, "%c", touched ? mark->sign : ' ');
    line_fill_background(value, touched ? mark->background : BG_NONE);
    return value;
}

// A flat array's runs are known by their first indices, and its offsets are added to those.
static Line *number_of(const ArrayWindow *window, int64_t number, bool is_run) {
    Line *line = line_new();
    line_addf(line, FG_FAINT, "%s%" PRId64, window->is_matrix || is_run ? "" : "+",
              window->is_matrix || !is_run ? number : number * window->width);
    return line;
}

static int number_width(const ArrayWindow *window, IndexRange range, bool is_run) {
    g_autoptr(Line) first = number_of(window, range.first, is_run);
    g_autoptr(Line) last = number_of(window, range.first + range.count - 1, is_run);
    return MAX(first->width, last->width);
}

// With room before it for a bracket, and after it for a mark.
static int cell_width(const ArrayWindow *window) {
    int widest = number_width(window, fetched_columns(window), window->by_columns) + 1;
    for (int64_t i = 0; i < window->run_count * window->offset_count; i++) {
        g_autoptr(Line) value = value_of(window->cells[i]);
        widest = MAX(widest, value->width);
    }
    return widest + 1;
}

// "tile  shared, 256 × float, rows of 16"
static void show_title(Page *page, const ArrayWindow *window) {
    const ArrayShape *array = &window->reply.shape;
    Line *title = page_add(page);
    line_add(title, FG_STRONG, array->name);
    line_addf(title, FG_FAINT, "  %s, ", array->space);
    line_add_count(title, FG_FAINT, (uint64_t)array->count);
    line_addf(title, FG_FAINT, " × %s", array->element);
    if (window->is_matrix || window->by_columns)
        line_addf(title, window->by_columns ? FG_ACCENT : FG_FAINT, ", %s of %" PRId64,
                  window->by_columns ? "columns" : "rows", window->width);

    const ArrayCell *cell = window_cell(window, window->cursor);
    if (cell != NULL) {
        g_autoptr(Line) tail = line_new();
        add_cell_name(tail, FG_KEY, cell->expression, array->name, window->cursor);
        line_add(tail, FG_FAINT, " = ");
        line_add(tail, FG_PLAIN, cell->text);
        line_clip(tail, MAX(page->width - title->width - 1, page->width / 3));
        line_justify(title, tail,
                     MIN(page->width, MAX(TITLE_WIDTH, title->width + tail->width + 2)));
    }
    line_clip(title, page->width);
}

static void show_column_numbers(Page *page, const ArrayWindow *window, IndexRange columns,
                                const GridViewport *viewport) {
    Line *line = page_add(page);
    for (int64_t i = 0; i < columns.count; i++) {
        g_autoptr(Line) number = number_of(window, columns.first + i, window->by_columns);
        line_pad(line, viewport->left + (int)(i + 1) * viewport->cell_width - number->width - 1);
        line_append(line, number);
    }
    const IndexRange fetched = fetched_columns(window);
    if (columns.first + columns.count < fetched.first + fetched.count)
        line_add(line, FG_FAINT, " →");
    line_clip(line, page->width);
}

static void show_row(Page *page, const ArrayWindow *window, int64_t row, IndexRange columns,
                     const GridViewport *viewport, bool *marks_seen) {
    Line *line = page_add(page);
    g_autoptr(Line) number = number_of(window, row, !window->by_columns);
    line_pad(line, viewport->left - 2 - number->width);
    line_append(line, number);
    line_add(line, FG_RULE, " │");
    for (int64_t i = 0; i < columns.count; i++) {
        const int64_t index = index_at(window, row, columns.first + i);
        const ArrayCell *cell = window_cell(window, index);
        const bool chosen = index == window->cursor;
        g_autoptr(Line) value = value_of(cell);
        line_pad(line,
                 viewport->left + (int)(i + 1) * viewport->cell_width - value->width - chosen);
        line_add(line, FG_KEY, chosen ? "[" : "");
        line_append(line, value);
        line_add(line, FG_KEY, chosen ? "]" : "");
        for (size_t mark = 0; mark < MARK_COUNT; mark++)
            marks_seen[mark] |= has_mark(cell, MARKS[mark].letter);
    }
    line_clip(line, page->width);
}

static void show_key(Page *page, const bool *marks_seen) {
    g_autoptr(Line) key = line_new();
    for (size_t mark = 0; mark < MARK_COUNT; mark++) {
        if (!marks_seen[mark])
            continue;
        line_addf(key, MARKS[mark].foreground, "%s%c", key->width > 0 ? "  " : "",
                  MARKS[mark].sign);
        line_addf(key, FG_FAINT, " %s", MARKS[mark].meaning);
    }
    line_clip(key, page->width);
    if (key->width > 0)
        line_append(page_add(page), key);
}

void show_grid(Page *page, const ArrayWindow *window, int height, GridViewport *viewport) {
    const int64_t run = window_run_of(window, window->cursor);
    const int64_t offset = window->cursor - run * window->width;
    viewport->left = number_width(window, fetched_rows(window), !window->by_columns) + 2;
    viewport->cell_width = cell_width(window);
    const IndexRange rows = visible_range(fetched_rows(window), height - OTHER_LINES, viewport->row,
                                          window->by_columns ? offset : run);
    const IndexRange columns = visible_range(
        fetched_columns(window), (page->width - viewport->left - 1) / viewport->cell_width,
        viewport->column, window->by_columns ? run : offset);
    viewport->row = rows.first;
    viewport->column = columns.first;

    show_title(page, window);
    show_column_numbers(page, window, columns, viewport);
    viewport->top = (int)page_length(page);
    bool marks_seen[MARK_COUNT] = {false};
    for (int64_t row = rows.first; row < rows.first + rows.count; row++)
        show_row(page, window, row, columns, viewport, marks_seen);
    show_key(page, marks_seen);
}

bool grid_cell_at(const ArrayWindow *window, const GridViewport *viewport, int line, int column,
                  int64_t *index) {
    if (line < viewport->top || column < viewport->left)
        return false;
    const int64_t row = viewport->row + line - viewport->top;
    const int64_t across = viewport->column + (column - viewport->left) / viewport->cell_width;
    *index = index_at(window, row, across);
    return (window->by_columns ? row : across) < window->width &&
           window_cell(window, *index) != NULL;
}
