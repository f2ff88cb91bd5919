#include "text/layout/page.h"

static const char DIVIDER[] = " │ ";
enum { DIVIDER_WIDTH = 3, NARROWEST = 2 }; // one wide character
enum { NO_BREAK_SPACE = 0xA0 };

Page *page_new(int width) {
    Page *page = g_new0(Page, 1);
    page->lines = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
    page->width = MAX(width, NARROWEST);
    return page;
}

void page_free(Page *page) {
    g_ptr_array_unref(page->lines);
    g_free(page);
}

Line *page_add(Page *page) {
    Line *line = line_new();
    g_ptr_array_add(page->lines, line);
    return line;
}

void page_gap(Page *page) {
    if (page_length(page) > 0 && page_line(page, page_length(page) - 1)->width > 0)
        page_add(page);
}

void page_rule(Page *page) {
    line_repeat(page_add(page), FG_RULE, "─", page->width);
}

// Copies the links, subjects and flags of `source` to `line`, which shows its text.
static void inherit(Line *line, const Line *source) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (source->links[side].line != 0)
            line->links[side] = source->links[side];
        if (source->subjects[side] != NULL)
            line->subjects[side] = source->subjects[side];
    }
    line->landmark |= source->landmark;
    line->continues |= source->continues;
}

static bool is_space(const Line *line, size_t index) {
    return line_cell(line, index)->character == ' ';
}

// Where the row that starts at `start` ends: after its last whole word, if it has one.
static size_t row_end(const Line *body, size_t start, int room) {
    size_t word_end = start;
    for (size_t i = start; i < line_length(body); i++) {
        if (i > start && is_space(body, i) && !is_space(body, i - 1))
            word_end = i;
        room -= line_cell(body, i)->width;
        if (room < 0)
            return word_end > start ? word_end : i;
    }
    return line_length(body);
}

// Once a row has been wrapped, its no-break spaces would only keep a search from matching.
static void drop_no_break_spaces(Line *row) {
    for (size_t i = 0; i < line_length(row); i++) {
        if (line_cell(row, i)->character == NO_BREAK_SPACE)
            line_cell(row, i)->character = ' ';
    }
}

void page_wrap_hanging(Page *page, const Line *lead, const Line *body, int indent) {
    size_t start = 0;
    do {
        Line *row = page_add(page);
        inherit(row, body);
        if (start > 0) {
            row->landmark = false;
            row->continues = true;
            line_pad(row, indent);
        } else if (lead != NULL) {
            line_append(row, lead);
        }
        const size_t end = row_end(body, start, MAX(page->width - row->width, NARROWEST));
        line_append_range(row, body, start, end);
        drop_no_break_spaces(row);
        for (start = end; start < line_length(body) && is_space(body, start);)
            start++;
    } while (start < line_length(body));
}

void page_wrap(Page *page, const Line *lead, const Line *body) {
    page_wrap_hanging(page, lead, body, lead != NULL ? lead->width : 0);
}

void page_say_under(Page *page, const Line *lead, Foreground foreground, const char *text) {
    g_autoptr(Line) body = line_new();
    line_add_prose(body, foreground, text);
    page_wrap(page, lead, body);
}

void page_say(Page *page, Foreground foreground, const char *text) {
    page_say_under(page, NULL, foreground, text);
}

void page_sayf(Page *page, Foreground foreground, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_say(page, foreground, text);
}

void page_nest(Page *page, const Line *first, const Line *rest, const Page *inner) {
    for (size_t i = 0; i < page_length(inner); i++) {
        Line *line = page_add(page);
        line_append(line, i == 0 ? first : rest);
        line_append(line, page_line(inner, i));
        inherit(line, page_line(inner, i));
    }
}

void page_indent(Page *page, int indent, const Page *inner) {
    g_autoptr(Line) margin = line_new();
    line_pad(margin, indent);
    page_nest(page, margin, margin, inner);
}

int page_columns_room(const Page *page) {
    return page->width - DIVIDER_WIDTH;
}

static void add_column(Line *line, const Page *column, size_t row) {
    const int edge = line->width + column->width;
    if (row < page_length(column)) {
        line_append(line, page_line(column, row));
        line_clip(line, edge);
        inherit(line, page_line(column, row));
    }
    line_pad(line, edge);
}

void page_beside(Page *page, const Page *left, const Page *right) {
    for (size_t row = 0; row < MAX(page_length(left), page_length(right)); row++) {
        Line *line = page_add(page);
        add_column(line, left, row);
        line_add(line, FG_RULE, DIVIDER);
        add_column(line, right, row);
    }
}
