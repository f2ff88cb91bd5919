#include "debugger/panes/formatting.h"

#include <inttypes.h>
#include <string.h>

bool show_query_error(Page *page, const GError *error) {
    if (error != NULL)
        page_say(page, FG_FAINT, error->message);
    return error != NULL;
}

void add_brief_value(Line *line, Foreground foreground, const char *text, int widest) {
    const char *extent = strstr(text, " (of ");
    const int edge = line->width + widest;
    line_add_bytes(line, foreground, text, extent != NULL ? (size_t)(extent - text) : strlen(text));
    line_clip(line, edge);
}

void add_ranges(Line *line, Foreground foreground, uint32_t mask) {
    const uint64_t bits = mask;
    const char *comma = "";
    for (unsigned first = 0; first < LANE_COUNT; first++) {
        if (!(bits >> first & 1))
            continue;
        unsigned last = first;
        while (bits >> (last + 1) & 1)
            last++;
        line_addf(line, foreground, "%s%u", comma, first);
        if (last > first)
            line_addf(line, foreground, "–%u", last);
        comma = ", ";
        first = last;
    }
}

void show_in_columns(Page *page, int indent, const Page *items) {
    enum { GAP = 3 };
    int widest = 0;
    for (size_t i = 0; i < page_length(items); i++)
        widest = MAX(widest, page_line(items, i)->width);
    const size_t across = (size_t)MAX((page->width - indent + GAP) / (widest + GAP), 1);
    Line *row = NULL;
    for (size_t i = 0; i < page_length(items); i++) {
        if (i % across == 0)
            row = page_add(page);
        line_pad(row, indent + (int)(i % across) * (widest + GAP));
        line_append(row, page_line(items, i));
        line_clip(row, page->width);
    }
}

void add_cell_name(Line *line, Foreground foreground, const char *expression, const char *name,
                   int64_t index) {
    if (*expression == '(')
        line_addf(line, foreground, "%s[%" PRId64 "]", name, index);
    else
        line_add(line, foreground, expression);
}
