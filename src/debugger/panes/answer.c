#include "debugger/panes/answer.h"

#include <inttypes.h>
#include <string.h>

const char *answer_text(const json_t *reply, const char *key) {
    const char *text = json_string_value(json_object_get(reply, key));
    return text != NULL ? text : "";
}

int64_t answer_number(const json_t *reply, const char *key) {
    return json_integer_value(json_object_get(reply, key));
}

bool answer_flag(const json_t *reply, const char *key) {
    return json_is_true(json_object_get(reply, key));
}

size_t answer_count(const json_t *reply, const char *list) {
    return json_array_size(json_object_get(reply, list));
}

const json_t *answer_item(const json_t *reply, const char *list, size_t index) {
    return json_array_get(json_object_get(reply, list), index);
}

Place answer_place(const json_t *reply) {
    return (Place){json_string_value(json_object_get(reply, "file")),
                   (uint32_t)answer_number(reply, "line")};
}

bool show_refusal(Page *page, const json_t *reply) {
    if (answer_has(reply, "error"))
        page_say(page, FG_FAINT, answer_text(reply, "error"));
    return answer_has(reply, "error");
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
