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

static const json_t *lane_of(const json_t *reply, size_t lane) {
    return answer_item(reply, "lanes", lane);
}

static bool has_changed(const json_t *reply, const json_t *before, size_t lane) {
    const json_t *now = lane_of(reply, lane);
    const json_t *then = lane_of(before, lane);
    return answer_has(now, "text") && answer_has(then, "text") &&
           !answer_is(then, "text", answer_text(now, "text"));
}

static bool is_idle(const json_t *reply, size_t lane) {
    return !answer_is(lane_of(reply, lane), "state", "running");
}

// Whether every lane has the first one's value, or its error.
static bool is_uniform(const json_t *reply) {
    const json_t *first = lane_of(reply, 0);
    for (size_t lane = 1; lane < answer_count(reply, "lanes"); lane++)
        if (!answer_is(lane_of(reply, lane), "text", answer_text(first, "text")))
            return false;
    return true;
}

static void show_uniform(Page *page, const Line *label, const json_t *reply, bool changed) {
    const json_t *first = answer_has(reply, "error") ? reply : lane_of(reply, 0);
    Line *row = page_add(page);
    line_append(row, label);
    line_add(row, FG_FAINT, "all: ");
    line_add(row, changed ? FG_WARNING_STRONG : FG_PLAIN, answer_text(first, "text"));
    line_add(row, FG_WARNING_STRONG, changed ? "*" : "");
    line_add(row, FG_FAINT, answer_text(first, "error"));
    line_clip(row, page->width);
}

void show_lanes(Page *page, const char *name, int name_width, const json_t *reply,
                const json_t *before) {
    g_autoptr(Line) label = line_of(FG_STRONG, name);
    line_clip(label, MAX(name_width, page->width / 3));
    line_pad(label, MAX(name_width, label->width) + 1);
    if (is_uniform(reply)) {
        show_uniform(page, label, reply, has_changed(reply, before, 0));
        return;
    }

    const size_t count = answer_count(reply, "lanes");
    bool any_marked = false;
    for (size_t lane = 0; lane < count; lane++)
        any_marked |= has_changed(reply, before, lane) || is_idle(reply, lane);
    g_autoptr(Page) values = page_new(0);
    for (size_t lane = 0; lane < count; lane++) {
        const bool known = answer_has(lane_of(reply, lane), "text");
        const bool changed = has_changed(reply, before, lane);
        const bool idle = is_idle(reply, lane);
        const Foreground foreground = changed ? FG_WARNING_STRONG : idle ? FG_FAINT : FG_PLAIN;
        Line *value = page_add(values);
        add_brief_value(value, foreground, known ? answer_text(lane_of(reply, lane), "text") : "·",
                        WIDEST_VALUE);
        if (any_marked)
            line_add(value, foreground, changed ? "*" : idle && known ? "~" : " ");
    }
    show_by_lane(page, label, values, answer_number(reply, "focus"));
}

typedef enum { ORDER_VARYING, ORDER_UNIFORM, ORDER_BULKY, ORDER_COUNT } LaneRowOrder;

// Structs and pointers take many rows, which would push the rest out of sight.
static LaneRowOrder order_of(const json_t *reply) {
    if (is_uniform(reply))
        return ORDER_UNIFORM;
    for (size_t lane = 0; lane < answer_count(reply, "lanes"); lane++)
        if (strlen(answer_text(lane_of(reply, lane), "text")) > BULKY_VALUE)
            return ORDER_BULKY;
    return ORDER_VARYING;
}

void show_warp_variables(Page *page, const json_t *lanes, const json_t *before) {
    const char *name = NULL;
    json_t *reply = NULL;
    int widest = 0;
    json_object_foreach((json_t *)lanes, name, reply) {
        if (strlen(name) <= WIDEST_NAME)
            widest = MAX(widest, (int)strlen(name));
    }
    for (LaneRowOrder order = 0; order < ORDER_COUNT; order++) {
        json_object_foreach((json_t *)lanes, name, reply) {
            if (order_of(reply) == order)
                show_lanes(page, name, widest, reply, json_object_get(before, name));
        }
    }
}
