#include "debugger/panes/variables.h"

#include "text/reports/outcome.h"

enum { WIDEST_NAME = 18, NEST = 2, SIGNS_WIDTH = 2, LONGEST_FORMER = 24 };

static const json_t *same_variable_in(const json_t *reply, const json_t *variable) {
    const json_t *other = NULL;
    for (size_t i = 0; (other = answer_item(reply, "variables", i)) != NULL; i++)
        if (answer_is(other, "name", answer_text(variable, "name")) &&
            answer_flag(other, "hidden") == answer_flag(variable, "hidden"))
            break;
    return other;
}

static int name_width(const json_t *reply) {
    int widest = 0;
    for (size_t i = 0; i < answer_count(reply, "variables"); i++) {
        g_autoptr(Line) name =
            line_of(FG_PLAIN, answer_text(answer_item(reply, "variables", i), "name"));
        if (name->width <= WIDEST_NAME)
            widest = MAX(widest, name->width);
    }
    return widest;
}

static Line *value_of(const json_t *variable, const json_t *former, bool changed) {
    if (answer_has(variable, "error"))
        return line_of(FG_FAINT, answer_text(variable, "error"));
    const bool dim = answer_flag(variable, "unset") || answer_flag(variable, "hidden");
    const Foreground foreground = changed ? FG_WARNING_STRONG : dim ? FG_FAINT : FG_PLAIN;
    Line *value = line_of(foreground, answer_text(variable, "text"));
    if (answer_flag(variable, "hidden"))
        line_add(value, FG_FAINT, "  hidden by an inner one");
    if (changed && !answer_flag(former, "unset") && !answer_flag(variable, "expands")) {
        line_add(value, FG_FAINT, "  was ");
        add_brief_value(value, FG_FAINT, answer_text(former, "text"), LONGEST_FORMER);
    }
    return value;
}

// "* ▸ name = value", and the type at the right if there is room.
static void show_variable(Page *page, const json_t *variable, const json_t *former, int indent,
                          int names) {
    const bool changed = answer_has(former, "text") && answer_has(variable, "text") &&
                         !answer_is(former, "text", answer_text(variable, "text"));
    Line *line = page_add(page);
    line->subjects[SIDE_LEFT] = variable;
    line->landmark = changed;
    line_add(line, FG_WARNING_STRONG, changed ? "*" : "");
    line_pad(line, 1 + indent);
    if (answer_flag(variable, "expands"))
        line_add(line, FG_FAINT, answer_has(variable, "parts") ? "▾" : "▸");
    line_pad(line, SIGNS_WIDTH + indent);
    line_add(line, answer_is(variable, "kind", "local") ? FG_STRONG : FG_ACCENT,
             answer_text(variable, "name"));
    line_pad(line, SIGNS_WIDTH + indent + names);
    line_add(line, FG_FAINT, " = ");

    g_autoptr(Line) value = value_of(variable, former, changed);
    line_append(line, value);
    g_autoptr(Line) type = line_new();
    line_addf(type, FG_FAINT, "%s%s", answer_is(variable, "kind", "shared") ? "__shared__ " : "",
              answer_text(variable, "type"));
    if (line->width + type->width + NEST <= page->width)
        line_justify(line, type, page->width);
    line_clip(line, page->width);
}

static void show_level(Page *page, const json_t *reply, const json_t *before, int indent) {
    const size_t count = answer_count(reply, "variables");
    const int names = name_width(reply);
    for (size_t i = 0; i < count; i++) {
        const json_t *variable = answer_item(reply, "variables", i);
        const json_t *former = same_variable_in(before, variable);
        show_variable(page, variable, former, indent, names);
        if (answer_has(variable, "parts"))
            show_level(page, json_object_get(variable, "parts"), json_object_get(former, "parts"),
                       indent + NEST);
    }

    g_autoptr(Line) lead = line_new();
    line_pad(lead, SIGNS_WIDTH + indent);
    const int64_t rest = answer_number(reply, "total") - (int64_t)count;
    if (answer_has(reply, "error")) {
        page_say_under(page, lead, FG_FAINT, answer_text(reply, "error"));
    } else if (rest > 0) {
        line_add(lead, FG_FAINT, "… and ");
        line_add_count(lead, FG_FAINT, (uint64_t)rest);
        page_say_under(page, lead, FG_FAINT, "\u00A0more");
    }
}

void show_variables(Page *page, const json_t *reply, const json_t *before) {
    show_level(page, reply, before, 0);
}

void show_frames(Page *page, const json_t *reply, size_t chosen, const char *main_file) {
    for (size_t i = 0; i < answer_count(reply, "frames"); i++) {
        const json_t *frame = answer_item(reply, "frames", i);
        Line *line = page_add(page);
        line->subjects[SIDE_RIGHT] = frame;
        line_add(line, FG_KEY, i == chosen ? "▶ " : "  ");
        line_addf(line, FG_FAINT, "#%zu ", i);
        line_add(line, answer_flag(frame, "library") ? FG_FAINT : FG_STRONG,
                 answer_text(frame, "function"));
        line_add(line, FG_FAINT, " at ");
        add_place(line, FG_ACCENT, answer_place(frame), main_file);
        line_clip(line, page->width);
    }
}
