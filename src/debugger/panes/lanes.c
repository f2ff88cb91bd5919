#include "debugger/panes/lanes.h"

#include <string.h>

enum {
    NUMBER_WIDTH = 4,
    NARROWEST_CELL = 3,
    BULKY_VALUE = 14,
    WIDEST_NAME = 12,
    WIDEST_VALUE = 28
};

void show_by_lane(Page *page, const Line *label, const Page *values, int64_t focus) {
    int cell = NARROWEST_CELL;
    for (size_t lane = 0; lane < page_length(values); lane++)
        cell = MAX(cell, page_line(values, lane)->width + 1);
    const int start = label->width + NUMBER_WIDTH;
    size_t across = LANE_COUNT;
    while (across > 1 && start + (int)across * cell + 1 > page->width)
        across /= 2;

    for (size_t first = 0; first < page_length(values); first += across) {
        Line *row = page_add(page);
        row->continues = first > 0;
        if (first == 0)
            line_append(row, label);
        line_pad(row, label->width);
        line_addf(row, FG_FAINT, "%3zu:", first);
        for (size_t lane = first; lane < MIN(first + across, page_length(values)); lane++) {
            const Line *value = page_line(values, lane);
            const bool focused = (int64_t)lane == focus;
            line_pad(row, start + (int)(lane - first + 1) * cell - value->width - focused);
            line_add(row, FG_KEY, focused ? "[" : "");
            line_append(row, value);
            line_add(row, FG_KEY, focused ? "]" : "");
        }
        line_clip(row, page->width);
    }
}

static bool has_changed(const LanesReply *reply, const LanesReply *before, size_t lane) {
    const char *now = lane < reply->count ? reply->lanes[lane].text : NULL;
    const char *then = before != NULL && lane < before->count ? before->lanes[lane].text : NULL;
    return now != NULL && then != NULL && !g_str_equal(then, now);
}

// Whether every lane has the first one's value, or the query has failed.
static bool is_uniform(const LanesReply *reply) {
    for (size_t lane = 1; lane < reply->count; lane++)
        if (g_strcmp0(reply->lanes[lane].text, reply->lanes[0].text) != 0)
            return false;
    return true;
}

static void show_uniform(Page *page, const Line *label, const LanesReply *reply, bool changed) {
    Line *row = page_add(page);
    line_append(row, label);
    line_add(row, FG_FAINT, "all: ");
    if (reply->error != NULL)
        line_add(row, FG_FAINT, reply->error->message);
    else
        line_add(row, changed ? FG_WARNING_STRONG : FG_PLAIN, reply->lanes[0].text);
    line_add(row, FG_WARNING_STRONG, changed ? "*" : "");
    line_clip(row, page->width);
}

void show_lanes(Page *page, const char *name, int name_width, const LanesReply *reply,
                const LanesReply *before) {
    g_autoptr(Line) label = line_of(FG_STRONG, name);
    line_clip(label, MAX(name_width, page->width / 3));
    line_pad(label, MAX(name_width, label->width) + 1);
    if (is_uniform(reply)) {
        show_uniform(page, label, reply, has_changed(reply, before, 0));
        return;
    }

    const size_t count = reply->count;
    bool any_marked = false;
    for (size_t lane = 0; lane < count; lane++)
        any_marked |= has_changed(reply, before, lane) || reply->lanes[lane].status != LANE_RUNNING;
    g_autoptr(Page) values = page_new(0);
    for (size_t lane = 0; lane < count; lane++) {
        const bool known = reply->lanes[lane].text != NULL;
        const bool changed = has_changed(reply, before, lane);
        const bool idle = reply->lanes[lane].status != LANE_RUNNING;
        const Foreground foreground = changed ? FG_WARNING_STRONG : idle ? FG_FAINT : FG_PLAIN;
        Line *value = page_add(values);
        add_brief_value(value, foreground, known ? reply->lanes[lane].text : "·", WIDEST_VALUE);
        if (any_marked)
            line_add(value, foreground, changed ? "*" : idle && known ? "~" : " ");
    }
    show_by_lane(page, label, values, reply->focus);
}

typedef enum { ORDER_VARYING, ORDER_UNIFORM, ORDER_BULKY, ORDER_COUNT } LaneRowOrder;

// Structs and pointers take many rows, which would push the rest off the screen.
static LaneRowOrder order_of(const LanesReply *reply) {
    if (is_uniform(reply))
        return ORDER_UNIFORM;
    for (size_t lane = 0; lane < reply->count; lane++)
        if (reply->lanes[lane].text != NULL && strlen(reply->lanes[lane].text) > BULKY_VALUE)
            return ORDER_BULKY;
    return ORDER_VARYING;
}

static const LanesReply *row_named(const LaneTable *table, const char *expression) {
    for (size_t i = 0; table != NULL && i < table->count; i++)
        if (g_str_equal(table->rows[i].expression, expression))
            return &table->rows[i];
    return NULL;
}

void show_lane_table(Page *page, const LaneTable *table, const LaneTable *before) {
    int widest = 0;
    for (size_t i = 0; i < table->count; i++)
        if (strlen(table->rows[i].expression) <= WIDEST_NAME)
            widest = MAX(widest, (int)strlen(table->rows[i].expression));
    for (LaneRowOrder order = 0; order < ORDER_COUNT; order++) {
        for (size_t i = 0; i < table->count; i++) {
            const LanesReply *row = &table->rows[i];
            if (order_of(row) == order)
                show_lanes(page, row->expression, widest, row, row_named(before, row->expression));
        }
    }
}
