#include "debugger/panes/variables.h"

#include "text/reports/outcome.h"

enum { WIDEST_NAME = 18, NEST = 2, SIGNS_WIDTH = 2, LONGEST_FORMER = 24 };

static const ShownVariable *same_variable_in(const VariablesReply *reply,
                                             const ShownVariable *variable) {
    for (size_t i = 0; reply != NULL && i < reply->count; i++) {
        const ShownVariable *other = &reply->variables[i];
        if (g_str_equal(other->name, variable->name) && other->is_hidden == variable->is_hidden)
            return other;
    }
    return NULL;
}

static int name_width(const VariablesReply *reply) {
    int widest = 0;
    for (size_t i = 0; i < reply->count; i++) {
        g_autoptr(Line) name = line_of(FG_PLAIN, reply->variables[i].name);
        if (name->width <= WIDEST_NAME)
            widest = MAX(widest, name->width);
    }
    return widest;
}

static Line *value_of(const ShownVariable *variable, const ShownVariable *former, bool changed) {
    if (variable->error != NULL)
        return line_of(FG_FAINT, variable->error->message);
    const bool dim = variable->is_unset || variable->is_hidden;
    const Foreground foreground = changed ? FG_WARNING_STRONG : dim ? FG_FAINT : FG_PLAIN;
    Line *value = line_of(foreground, variable->text);
    if (variable->is_hidden)
        line_add(value, FG_FAINT, "  hidden by an inner one");
    if (changed && !former->is_unset && !variable->expands) {
        line_add(value, FG_FAINT, "  was ");
        add_brief_value(value, FG_FAINT, former->text, LONGEST_FORMER);
    }
    return value;
}

// "* ▸ name = value", and the type at the right if there is room.
static void show_variable(Page *page, const ShownVariable *variable, const ShownVariable *former,
                          int indent, int names) {
    const bool changed = former != NULL && former->error == NULL && variable->error == NULL &&
                         !g_str_equal(former->text, variable->text);
    Line *line = page_add(page);
    line->subjects[SIDE_LEFT] = variable;
    line->landmark = changed;
    line_add(line, FG_WARNING_STRONG, changed ? "*" : "");
    line_pad(line, 1 + indent);
    if (variable->expands)
        line_add(line, FG_FAINT, variable->parts != NULL ? "▾" : "▸");
    line_pad(line, SIGNS_WIDTH + indent);
    line_add(line, variable->kind == SHOWN_LOCAL ? FG_STRONG : FG_ACCENT, variable->name);
    line_pad(line, SIGNS_WIDTH + indent + names);
    line_add(line, FG_FAINT, " = ");

    g_autoptr(Line) value = value_of(variable, former, changed);
    line_append(line, value);
    g_autoptr(Line) type = line_new();
    line_addf(type, FG_FAINT, "%s%s", variable->kind == SHOWN_SHARED ? "__shared__ " : "",
              variable->type);
    if (line->width + type->width + NEST <= page->width)
        line_justify(line, type, page->width);
    line_clip(line, page->width);
}

static void show_level(Page *page, const VariablesReply *reply, const VariablesReply *before,
                       int indent) {
    const size_t count = reply->count;
    const int names = name_width(reply);
    for (size_t i = 0; i < count; i++) {
        const ShownVariable *variable = &reply->variables[i];
        const ShownVariable *former = same_variable_in(before, variable);
        show_variable(page, variable, former, indent, names);
        if (variable->parts != NULL)
            show_level(page, variable->parts, former != NULL ? former->parts : NULL, indent + NEST);
    }

    g_autoptr(Line) lead = line_new();
    line_pad(lead, SIGNS_WIDTH + indent);

    if (reply->error != NULL) {
        page_say_under(page, lead, FG_FAINT, reply->error->message);
    } else if (reply->total > count) {
        line_add(lead, FG_FAINT, "… and ");
        line_add_count(lead, FG_FAINT, reply->total - count);
        page_say_under(page, lead, FG_FAINT, "\u00A0more");
    }
}

void show_variables(Page *page, const VariablesReply *reply, const VariablesReply *before) {
    show_level(page, reply, before, 0);
}

void show_frames(Page *page, const BacktraceReply *reply, size_t chosen, const char *main_file) {
    for (size_t i = 0; i < reply->count; i++) {
        const BacktraceFrame *frame = &reply->frames[i];
        Line *line = page_add(page);
        line->subjects[SIDE_RIGHT] = frame;
        line_add(line, FG_KEY, i == chosen ? "▶ " : "  ");
        line_addf(line, FG_FAINT, "#%zu ", i);
        line_add(line, frame->is_library ? FG_FAINT : FG_STRONG, frame->function);
        line_add(line, FG_FAINT, " at ");
        add_place(line, FG_ACCENT, frame->place, main_file);
        line_clip(line, page->width);
    }
}
