// Lines laid out for a width. Everything in this module writes to the end of a page, and larger
// layouts are made of smaller pages, indented or set side by side. A page owns its lines.
#pragma once

#include "text/layout/line.h"

typedef struct {
    GPtrArray *lines;
    int width;
    size_t pinned; // 1 if the first line is a head, which stays while the rest scrolls
} Page;

Page *page_new(int width);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

static inline size_t page_length(const Page *page) {
    return page->lines->len;
}

static inline Line *page_line(const Page *page, size_t index) {
    return g_ptr_array_index(page->lines, index);
}

// Adds an empty line, for the caller to fill.
Line *page_add(Page *page);

// Adds an empty line, unless the page is empty or already ends with one.
void page_gap(Page *page);

void page_rule(Page *page);

// Adds `body`, broken between words to fit. The first line starts with `lead`, which may be NULL,
// and the others are indented as far, or by `indent`. All have the body's links.
void page_wrap(Page *page, const Line *lead, const Line *body);
void page_wrap_hanging(Page *page, const Line *lead, const Line *body, int indent);

// Adds wrapped prose, as line_add_prose reads it. The last form hangs it from a label.
void page_say(Page *page, Foreground foreground, const char *text);
void page_sayf(Page *page, Foreground foreground, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_say_under(Page *page, const Line *lead, Foreground foreground, const char *text);

// Adds the lines of `inner`, the first after `first` and the others after `rest`.
void page_nest(Page *page, const Line *first, const Line *rest, const Page *inner);
void page_indent(Page *page, int indent, const Page *inner);

// The room that two columns share, and two columns side by side with a rule between them. One may
// be shorter than the other.
int page_columns_room(const Page *page);
void page_beside(Page *page, const Page *left, const Page *right);
