#include "text/layout/table.h"

enum { GAP = 2, NARROWEST_COLUMN = 4 };

// Each column is as wide as its cells, and then the widest gives way until all fit.
static int *column_widths(const GPtrArray *cells, size_t columns, int room) {
    int *widths = g_new0(int, columns);
    for (size_t i = 0; i < cells->len; i++) {
        const Line *cell = g_ptr_array_index(cells, i);
        widths[i % columns] = MAX(widths[i % columns], MIN(cell->width, room));
    }
    for (;;) {
        int total = GAP * ((int)columns - 1);
        size_t widest = 0;
        for (size_t column = 0; column < columns; column++) {
            total += widths[column];
            if (widths[column] > widths[widest])
                widest = column;
        }
        if (total <= room || widths[widest] <= NARROWEST_COLUMN)
            return widths;
        widths[widest]--;
    }
}

static void show_row(Page *page, Line *const *cells, const int *widths, size_t columns) {
    const size_t top = page_length(page);
    int edge = 0;
    for (size_t column = 0; column < columns; column++) {
        g_autoptr(Page) cell = page_new(widths[column]);
        page_wrap(cell, NULL, cells[column]);
        for (size_t row = 0; row < page_length(cell); row++) {
            Line *line =
                top + row < page_length(page) ? page_line(page, top + row) : page_add(page);
            line_pad(line, edge);
            line_append(line, page_line(cell, row));
        }
        edge += widths[column] + GAP;
    }
}

void show_table(Page *page, const GPtrArray *cells, size_t columns) {
    g_autofree int *widths = column_widths(cells, columns, page->width);
    for (size_t first = 0; first + columns <= cells->len; first += columns) {
        show_row(page, (Line *const *)cells->pdata + first, widths, columns);
        if (first > 0)
            continue;
        Line *rule = page_add(page);
        for (size_t column = 0; column < columns; column++) {
            line_pad(rule, column > 0 ? rule->width + GAP : 0);
            line_repeat(rule, FG_RULE, "─", widths[column]);
        }
    }
}
