// The commands that print the program's state at the present stop.
#include <inttypes.h>
#include <string.h>

#include "debugger/panes/lanes.h"

#include "debugger/panes/report.h"
#include "debugger/panes/source.h"
#include "debugger/script/values.h"

enum { LIST_LINES = 10, MOST_UNITS = 4096 };

static bool print(ScriptState *script, const ScriptCommand *command, const char *rest,
                  GError **error) {
    if (!*rest && script->printed == 0)
        return script_usage_error(command, error);
    g_autofree char *text = evaluate_to_text(script, error, "%s", rest);
    g_autofree char *number = g_strdup_printf("%u", script->printed + 1);
    if (!text || !save_value(script, number, rest, error))
        return false;
    script_say(script, "$%u = %s", ++script->printed, text);
    return true;
}

// The type that gdb's letters for a format and a size have memory read as.
static const char *unit_for(char format, char size) {
    if (format == 'f')
        return size == 'g' ? "double" : "float";
    if (size == 'b' || format == 'c' || format == 's')
        return "char";
    return size == 'h' ? "short" : size == 'g' ? "long long" : "int";
}

static char letter_among(const char *letters, const char *choices, char otherwise) {
    const char *found = strpbrk(letters, choices);
    return found ? *found : otherwise;
}

// A row ends early where the memory does.
static bool examine_row(const ScriptState *script, const char *pointer, char format, uint64_t first,
                        uint64_t end, GError **error) {
    g_autofree char *address = evaluate_to_text(script, error, "%s + %" PRIu64, pointer, first);
    if (!address)
        return false;
    g_autoptr(GString) row = g_string_new(NULL);
    bool is_whole = true;
    for (uint64_t i = first; i < end && is_whole; i++) {
        g_autofree char *text = evaluate_to_text(script, error, "/%c %s(%s + %" PRIu64 ")", format,
                                                 format == 's' ? "" : "*", pointer, i);
        is_whole = text;
        g_string_append_printf(row, "%s%s", text ? "  " : "", text ? text : "");
    }
    if (row->len > 0)
        script_say(script, "%s:%s", address, row->str);
    return is_whole;
}

static bool examine(ScriptState *script, const ScriptCommand *command, const char *rest,
                    GError **error) {
    g_autofree char *word = *rest == '/' ? take_word(&rest) : g_strdup("/");
    char *letters = NULL;
    const uint64_t count = MAX(g_ascii_strtoull(word + 1, &letters, 10), 1);
    if (!*rest || letters[strspn(letters, "xduotcfsbhwg")])
        return script_usage_error(command, error);
    if (count > MOST_UNITS)
        return debug_refuse(error, "\"x\" shows at most %d values. Try \"grid\".", MOST_UNITS);
    const char format = letter_among(letters, "xduotcfs", 'x');
    const char *unit = unit_for(format, letter_among(letters, "bhwg", 'w'));
    g_autofree char *pointer = g_strdup_printf("(%s *)(%s)", unit, rest);
    const uint64_t total = format == 's' ? 1 : count;
    const uint64_t across = g_str_equal(unit, "char") ? 8 : 4;
    for (uint64_t first = 0; first < total; first += across)
        if (!examine_row(script, pointer, format, first, MIN(first + across, total), error))
            return false;
    return true;
}

static bool print_type(ScriptState *script, const ScriptCommand *command, const char *rest,
                       GError **error) {
    g_auto(ScriptExpression) expression = {0};
    if (!parse_expression(script, rest, &expression, error))
        return false;
    const ValueReply reply = debug_query_type(expression.queries, expression.query);
    if (!reply.error)
        script_say(script, "type = %s",
                   command->variant && *reply.definition ? reply.definition : reply.type);
    return debug_reply_ok(reply.error, error);
}

static bool print_pane(ScriptState *script, DebugPane pane, ArrayChoice array, GError **error) {
    g_autoptr(Page) page = script->output->new_page();
    const bool is_shown = show_pane(page, script->session, pane, array, error);
    script->output->print_page(page);
    return is_shown;
}

static bool print_lanes(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                        const char *rest, GError **error) {
    if (!*rest)
        return print_pane(script, DEBUG_PANE_LANES, (ArrayChoice){0}, error);
    g_auto(ScriptExpression) expression = {0};
    if (!parse_expression(script, rest, &expression, error))
        return false;
    const LanesReply reply = debug_query_lanes(expression.queries, expression.query);
    if (!debug_reply_ok(reply.error, error))
        return false;
    g_autoptr(Page) page = script->output->new_page();
    show_lanes(page, rest, (int)g_utf8_strlen(rest, -1), &reply, NULL);
    script->output->print_page(page);
    return true;
}

// One that cannot be evaluated here, as when it is out of scope, is left out.
static void show_display(ScriptState *script, guint index) {
    const char *text = script->displays->pdata[index];
    g_autofree char *value = text ? evaluate_to_text(script, NULL, "%s", text) : NULL;
    if (value)
        script_say(script, "%u: %s = %s", index + 1, text, value);
}

void show_displays(ScriptState *script) {
    for (guint i = 0; i < script->displays->len; i++)
        show_display(script, i);
}

static bool display(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                    const char *rest, GError **error) {
    if (!*rest) {
        show_displays(script);
        return true;
    }
    g_autofree char *value = evaluate_to_text(script, error, "%s", rest);
    if (value) {
        g_ptr_array_add(script->displays, g_strdup(rest));
        show_display(script, script->displays->len - 1);
    }
    return value;
}

static bool undisplay(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                      const char *rest, GError **error) {
    uint64_t number = 0;
    if (*rest && !parse_number(rest, 1, script->displays->len, &number, error))
        return false;
    for (guint i = 0; i < script->displays->len; i++)
        if (number == 0 || number == i + 1)
            g_clear_pointer(&script->displays->pdata[i], g_free);
    return true;
}

static bool print_variables(ScriptState *script, size_t frame, bool parameters, GError **error) {
    g_autoptr(DebugQueries) queries = debug_queries_new(script->session);
    const VariablesReply reply = debug_query_variables(queries, frame);
    size_t count = 0;
    for (size_t i = 0; i < reply.count; i++) {
        const ShownVariable *variable = &reply.variables[i];
        if ((variable->kind == SHOWN_PARAMETER) == parameters && ++count)
            script_say(script, "%s = %s", variable->name, variable->text);
    }
    if (!reply.error && count == 0)
        script_say(script, "No %s.", parameters ? "arguments" : "locals");
    return debug_reply_ok(reply.error, error);
}

static void show_frame(const ScriptState *script, const BacktraceFrame *frame, size_t number) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "#%-2zu %s (", number, frame->function);
    for (size_t i = 0; i < frame->argument_count; i++) {
        const FrameArgument *argument = &frame->arguments[i];
        g_string_append_printf(line, "%s%s=%s", i > 0 ? ", " : "", argument->name, argument->text);
    }
    const Place place = frame->place;
    g_string_append_printf(line, place.file ? ") at %s:%u" : ")", place.file, place.line);
    script_say(script, "%s", line->str);
}

static bool backtrace(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                      const char *rest, GError **error) {
    const bool with_locals = take_keyword(&rest, "full");
    uint64_t most = UINT32_MAX;
    if (*rest && !parse_number(rest, 1, UINT32_MAX, &most, error))
        return false;
    g_autoptr(DebugQueries) queries = debug_queries_new(script->session);
    const BacktraceReply reply = debug_query_backtrace(queries);
    if (!debug_reply_ok(reply.error, error))
        return false;
    for (size_t i = 0; i < MIN(reply.count, most); i++) {
        show_frame(script, &reply.frames[i], i);
        if (with_locals && !print_variables(script, i, false, error))
            return false;
    }
    return true;
}

// The command's variant is which way its number counts from the present frame; 0 from the
// innermost.
static bool choose_frame(ScriptState *script, const ScriptCommand *command, const char *rest,
                         GError **error) {
    uint64_t number = command->variant ? 1 : script->frame;
    if (*rest && !parse_number(rest, 0, UINT16_MAX, &number, error))
        return false;
    g_autoptr(DebugQueries) queries = debug_queries_new(script->session);
    const BacktraceReply reply = debug_query_backtrace(queries);
    if (!debug_reply_ok(reply.error, error))
        return false;
    const int64_t wanted =
        command->variant ? script->frame + command->variant * (int64_t)number : (int64_t)number;
    if (wanted < 0 || (size_t)wanted >= reply.count)
        return debug_refuse(error, "The frames here are numbered from 0 to %zu.", reply.count - 1);
    select_frame(script, (unsigned)wanted);
    show_frame(script, &reply.frames[script->frame], script->frame);
    show_source_line(script, reply.frames[script->frame].place);
    return true;
}

// The place of the frame that expressions are evaluated in.
static Place present_place(const ScriptState *script) {
    g_autoptr(DebugQueries) queries = debug_queries_new(script->session);
    const BacktraceReply reply =
        script->frame > 0 ? debug_query_backtrace(queries) : (BacktraceReply){0};
    return script->frame < reply.count ? reply.frames[script->frame].place
                                       : debug_session_stop(script->session)->place;
}

// With no place it shows the lines around the present one, and the next time those that follow.
static bool choose_lines(const ScriptState *script, const char *rest, Place *first, uint64_t *last,
                         GError **error) {
    take_keyword(&rest, "+");
    g_auto(GStrv) parts = g_strsplit(rest, ",", 2);
    const bool goes_on = !*rest && script->listed.file;
    *first =
        goes_on ? (Place){script->listed.file, script->listed.line + 1} : present_place(script);
    if (*rest && !debug_place_named(script->session, g_strstrip(parts[0]), first, error))
        return false;
    const char *end = *rest && parts[1] ? g_strstrip(parts[1]) : NULL;
    if (!goes_on && !end)
        first->line = MAX(first->line, LIST_LINES / 2 + 1) - LIST_LINES / 2;
    *last = first->line + LIST_LINES - 1;
    return !end || !*end || parse_number(end, 1, UINT32_MAX, last, error);
}

static bool list(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED, const char *rest,
                 GError **error) {
    DebugSession *session = script->session;
    const Stop *stop = debug_session_stop(session);
    Place first;
    uint64_t last = 0;
    if (!choose_lines(script, rest, &first, &last, error))
        return false;
    const char *text = debug_source(session, first.file);
    if (!text)
        return debug_refuse(error, "This moment has no source to list.");
    g_autoptr(DebugQueries) queries = debug_queries_new(session);
    const ThreadsReply threads = stop->kernel ? debug_query_threads(queries) : (ThreadsReply){0};
    const MarkedSource source = {
        first.file, text, stop->place, &threads, debug_points(session), debug_session_run(session)};
    g_autoptr(Page) page = script->output->new_page();
    show_marked_source(page, &source, first.line, (uint32_t)last);
    script->output->print_page(page);
    script->listed = (Place){first.file, (uint32_t)last};
    return page_length(page) > 0 || debug_refuse(error, "%s has no such lines.", first.file);
}

static bool disassemble(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                        const char *rest G_GNUC_UNUSED, GError **error) {
    return print_pane(script, DEBUG_PANE_PTX, (ArrayChoice){0}, error);
}

static bool grid(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error) {
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(/x\\s+)?(.+?)(?:\\s+as\\s+(.+?))?(?:\\s+width\\s+(\\S+))?(\\s+by\\s+columns)?()$",
        G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, rest, 0, &match))
        return script_usage_error(command, error);
    enum { HEX = 1, EXPRESSION, ELEMENT, WIDTH, BY_COLUMNS };
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    uint64_t width = 0;
    return (!*parts[WIDTH] || parse_number(parts[WIDTH], 1, WIDEST_ARRAY, &width, error)) &&
           print_pane(script, DEBUG_PANE_ARRAY,
                      (ArrayChoice){parts[EXPRESSION], *parts[ELEMENT] ? parts[ELEMENT] : NULL,
                                    (unsigned)width, *parts[BY_COLUMNS], *parts[HEX]},
                      error);
}

static bool print_arrays(ScriptState *script, GError **error) {
    g_autoptr(Page) page = script->output->new_page();
    const bool is_shown = show_array_list(page, script->session, error);
    script->output->print_page(page);
    return is_shown;
}

static bool info(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error) {
    static const struct {
        const char *name;
        DebugPane pane;
    } PANES[] = {
        {"breakpoints", DEBUG_PANE_POINTS}, {"watchpoints", DEBUG_PANE_POINTS},
        {"threads", DEBUG_PANE_THREADS},    {"warps", DEBUG_PANE_THREADS},
        {"lanes", DEBUG_PANE_LANES},        {"accesses", DEBUG_PANE_ACCESS},
        {"calls", DEBUG_PANE_CALLS},        {"kernels", DEBUG_PANE_CALLS},
        {"blocks", DEBUG_PANE_THREADS},     {"findings", DEBUG_PANE_FINDINGS},
    };
    take_keyword(&rest, "cuda");
    g_autofree char *topic = g_ascii_strdown(*rest ? rest : "?", -1);
    if (g_str_has_prefix("locals", topic) || g_str_has_prefix("args", topic))
        return print_variables(script, script->frame, *topic == 'a', error);
    if (g_str_has_prefix("arrays", topic))
        return print_arrays(script, error);
    for (size_t i = 0; i < G_N_ELEMENTS(PANES); i++)
        if (g_str_has_prefix(PANES[i].name, topic))
            return print_pane(script, PANES[i].pane, (ArrayChoice){0}, error);

    const Stop *stop = debug_session_stop(script->session);
    if (g_str_has_prefix("frame", topic) || g_str_has_prefix("line", topic))
        return choose_frame(script, command, "", error);
    if (g_str_has_prefix("output", topic))
        show_program_output(script);
    else if (g_str_has_prefix("display", topic))
        show_displays(script);
    else if (g_str_has_prefix("moment", topic) || g_str_has_prefix("record", topic))
        script_say(script, "Moment %" PRIu64 " of %" PRIu64, stop->time, stop->last_time);
    else
        return script_usage_error(command, error);
    return true;
}

const ScriptCommand INSPECT_COMMANDS[] = {
    {"print", "p inspect call", "[/FORMAT] EXPRESSION", "its value for the focused thread", print,
     0, false},
    {"x", "", "[/NFU] ADDRESS", "N values in memory, in a format, of a unit b, h, w or g", examine,
     0, false},
    {"lanes", "", "[EXPRESSION]", "its value, or every variable's, in each lane of the warp",
     print_lanes, 0, false},
    {"display", "", "[/FORMAT] EXPRESSION", "print it at every stop", display, 0, false},
    {"undisplay", "", "[N]", "no longer", undisplay, 0, false},
    {"whatis", "", "EXPRESSION", "its type", print_type, false, false},
    {"ptype", "", "EXPRESSION", "its type, with the members", print_type, true, false},
    {"grid", "", "[/x] ARRAY [as TYPE] [width N] [by columns]",
     "an array or an allocation as a table", grid, 0, false},
    {"list", "l", "[[FILE:]LINE[,LINE]|FUNCTION]", "the source, with the warps at each line", list,
     0, false},
    {"disassemble", "", "", "the PTX", disassemble, 0, false},
    {"backtrace", "bt where", "[full] [N]", "the calls that led here", backtrace, 0, false},
    {"frame", "f", "[N]", "evaluate expressions in one of them", choose_frame, 0, false},
    {"up", "", "[N]", "in the caller", choose_frame, 1, false},
    {"down", "", "[N]", "in the callee", choose_frame, -1, false},
    {"info", "i",
     "locals|args|frame|threads|arrays|access|calls|findings|breakpoints|display|output|moment",
     "that", info, 0, false},
    {0},
};
