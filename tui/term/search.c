#include "tui/term/search.h"

enum { LONGEST_PATTERN = 200 };

static bool has_capital(const char *pattern) {
    for (; *pattern != '\0'; pattern = g_utf8_next_char(pattern)) {
        if (g_unichar_isupper(g_utf8_get_char(pattern)))
            return true;
    }
    return false;
}

// Returns the first cell, from `start` on, at which the pattern begins; or the line's length.
static size_t find(const PageSearch *search, const Line *line, size_t start) {
    const bool exact = has_capital(search->pattern->str);
    for (; start < line_length(line) && search->pattern->len > 0; start++) {
        const char *wanted = search->pattern->str;
        for (size_t i = start; i < line_length(line) && *wanted != '\0'; i++) {
            const gunichar found = line_cell(line, i)->character;
            if ((exact ? found : g_unichar_tolower(found)) != g_utf8_get_char(wanted))
                break;
            wanted = g_utf8_next_char(wanted);
        }
        if (*wanted == '\0')
            return start;
    }
    return line_length(line);
}

static bool row_matches(const PageSearch *search, const Pager *pager, size_t row) {
    const Line *line = page_line(pager->page, row);
    return row >= pager->page->pinned && find(search, line, 0) < line_length(line);
}

// Goes to the first match from `row` on, in a direction.
static void seek(PageSearch *search, Pager *pager, size_t row, int direction) {
    const size_t length = page_length(pager->page);
    search->row = NO_ROW;
    for (size_t tried = 0; tried < length; tried++, row += length + (size_t)direction) {
        if (row_matches(search, pager, row % length)) {
            search->row = row % length;
            pager_jump(pager, search->row);
            return;
        }
    }
}

void search_begin(PageSearch *search, const Pager *pager) {
    search_end(search);
    search->typing = true;
    search->origin = pager_place(pager);
}

void search_end(PageSearch *search) {
    g_string_truncate(search->pattern, 0);
    search->typing = false;
    search->row = NO_ROW;
}

void search_type(PageSearch *search, Pager *pager, Key key) {
    GString *pattern = search->pattern;
    if (key == PRESS_ENTER) {
        search->typing = false;
        return;
    }
    if (key == PRESS_ESCAPE || (key == PRESS_BACKSPACE && pattern->len == 0))
        search_end(search);
    else if (key == PRESS_BACKSPACE)
        g_string_truncate(pattern, g_utf8_prev_char(pattern->str + pattern->len) - pattern->str);
    else if (key == CONTROL('u'))
        g_string_truncate(pattern, 0);
    else if (g_unichar_isprint((gunichar)key) && pattern->len < LONGEST_PATTERN)
        g_string_append_unichar(pattern, (gunichar)key);

    pager_jump(pager, search->origin);
    seek(search, pager, search->origin, +1);
}

void search_again(PageSearch *search, Pager *pager, int direction) {
    const bool is_visible = search->row >= pager->top && search->row < pager->top + pager->height;
    const size_t from = is_visible ? search->row + (size_t)direction : pager_place(pager);
    seek(search, pager, from + page_length(pager->page), direction);
}

void search_mark(const PageSearch *search, Line *line) {
    const size_t length = (size_t)g_utf8_strlen(search->pattern->str, -1);
    for (size_t at = 0; (at = find(search, line, at)) < line_length(line); at += length)
        line_highlight(line, at, at + length, BG_MATCH);
}

void search_add_count(Line *line, const PageSearch *search, const Pager *pager) {
    size_t total = 0;
    size_t current = 0;
    for (size_t row = 0; row < page_length(pager->page); row++) {
        if (!row_matches(search, pager, row))
            continue;
        total++;
        if (row == search->row)
            current = total;
    }
    if (total == 0)
        line_add(line, FG_BAD, "no match");
    else if (current > 0)
        line_addf(line, FG_FAINT, "%zu of %zu", current, total);
    else
        line_addf(line, FG_FAINT, "%zu found", total);
}
