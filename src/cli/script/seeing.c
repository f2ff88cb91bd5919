// The commands that print something of the present moment.
#include <inttypes.h>
#include <string.h>

#include "cli/console.h"
#include "cli/script/verb.h"
#include "text/debug/arrays.h"
#include "text/debug/lanes.h"
#include "text/debug/question.h"
#include "text/debug/report.h"
#include "text/debug/source.h"

enum { LIST_REACH = 5 };

// Only a number can be used again, since what is kept of a value is its text.
static gboolean recall_value(const GMatchInfo *match, GString *result, void *data) {
    const GPtrArray *values = data;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    const uint64_t number = whole[1] ? g_ascii_strtoull(whole + 1, NULL, 10) : values->len;
    if (number >= 1 && number <= values->len)
        g_string_append_printf(result, "(%s)", (const char *)values->pdata[number - 1]);
    else
        g_string_append(result, whole);
    return false;
}

// `text` is an expression, perhaps after a format such as "/x".
static json_t *question_about(const Script *script, const char *ask, const char *text) {
    g_autofree char *format = *text == '/' ? take_word(&text) : NULL;
    g_autoptr(GRegex) history = g_regex_new("\\$\\d*(?![\\w$])", G_REGEX_RAW, 0, NULL);
    g_autofree char *expression = g_regex_replace_eval(history, *text ? text : "$", -1, 0, 0,
                                                       recall_value, script->values, NULL);
    return json_pack("{ss ss si ss*}", "ask", ask, "expression", expression, "frame",
                     (int)script->frame, "format", format ? format + 1 : NULL);
}

static bool print(Script *script, const Verb *verb, const char *rest, GError **error) {
    if (!*rest && script->values->len == 0)
        return script_misused(verb, error);
    json_auto_t *answer = ask_one(script->session, question_about(script, "value", rest), error);
    if (!answer)
        return false;
    g_ptr_array_add(script->values, g_strdup(answer_text(answer, "text")));
    script_say("$%u = %s", script->values->len, answer_text(answer, "text"));
    return true;
}

static bool print_type(Script *script, const Verb *verb, const char *rest, GError **error) {
    json_t *question = question_about(script, "value", rest);
    json_object_set_new(question, "type_only", json_true());
    json_auto_t *answer = ask_one(script->session, question, error);
    if (answer)
        script_say("type = %s", answer_text(answer, verb->detail && answer_has(answer, "definition")
                                                        ? "definition"
                                                        : "type"));
    return answer;
}

static bool print_lanes(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                        GError **error) {
    g_autoptr(Page) page = console_page();
    json_auto_t *answer =
        *rest ? ask_one(script->session, question_about(script, "lanes", rest), error) : NULL;
    if (*rest ? !answer : !show_sight(page, script->session, SIGHT_LANES, (ArrayChoice){0}, error))
        return false;
    if (answer)
        show_lanes(page, rest, (int)g_utf8_strlen(rest, -1), answer, NULL);
    console_print(page);
    return true;
}

// One that cannot be evaluated here, as when it is out of scope, is left out.
static void show_display(Script *script, guint index) {
    const char *text = script->displays->pdata[index];
    json_auto_t *answer =
        text ? ask_one(script->session, question_about(script, "value", text), NULL) : NULL;
    if (answer)
        script_say("%u: %s = %s", index + 1, text, answer_text(answer, "text"));
}

void show_displays(Script *script) {
    for (guint i = 0; i < script->displays->len; i++)
        show_display(script, i);
}

static bool display(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                    GError **error) {
    if (!*rest) {
        show_displays(script);
        return true;
    }
    json_auto_t *answer = ask_one(script->session, question_about(script, "value", rest), error);
    if (answer) {
        g_ptr_array_add(script->displays, g_strdup(rest));
        show_display(script, script->displays->len - 1);
    }
    return answer;
}

static bool undisplay(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                      GError **error) {
    uint64_t number = 0;
    if (*rest && !parse_number(rest, 1, script->displays->len, &number, error))
        return false;
    for (guint i = 0; i < script->displays->len; i++)
        if (number == 0 || number == i + 1)
            g_clear_pointer(&script->displays->pdata[i], g_free);
    return true;
}

static void show_frame(const json_t *frame, size_t number) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "#%-2zu %s (", number, answer_text(frame, "function"));
    for (size_t i = 0; i < answer_count(frame, "arguments"); i++) {
        const json_t *argument = answer_item(frame, "arguments", i);
        g_string_append_printf(line, "%s%s=%s", i > 0 ? ", " : "", answer_text(argument, "name"),
                               answer_text(argument, "text"));
    }
    const Place place = answer_place(frame);
    g_string_append_printf(line, place.file ? ") at %s:%u" : ")", place.file, place.line);
    script_say("%s", line->str);
}

static bool backtrace(Script *script, const Verb *verb G_GNUC_UNUSED,
                      const char *rest G_GNUC_UNUSED, GError **error) {
    json_auto_t *answer = ask_about(script->session, "backtrace", error);
    for (size_t i = 0; i < answer_count(answer, "frames"); i++)
        show_frame(answer_item(answer, "frames", i), i);
    return answer;
}

// The verb's detail is which way its number counts from the present frame; 0 from the innermost.
static bool choose_frame(Script *script, const Verb *verb, const char *rest, GError **error) {
    uint64_t number = verb->detail ? 1 : script->frame;
    if (*rest && !parse_number(rest, 0, UINT16_MAX, &number, error))
        return false;
    json_auto_t *answer = ask_about(script->session, "backtrace", error);
    if (!answer)
        return false;
    const int64_t wanted =
        verb->detail ? script->frame + verb->detail * (int64_t)number : (int64_t)number;
    if (wanted < 0 || (size_t)wanted >= answer_count(answer, "frames"))
        return script_refuse(error, "The frames here are numbered from 0 to %zu.",
                             answer_count(answer, "frames") - 1);
    script->frame = (unsigned)wanted;
    show_frame(answer_item(answer, "frames", script->frame), script->frame);
    show_source_line(script, answer_place(answer_item(answer, "frames", script->frame)));
    return true;
}

static bool list(Script *script, const Verb *verb, const char *rest, GError **error) {
    DebugSession *session = script->session;
    const Stop *stop = debug_session_stop(session);
    uint32_t lines[3] = {stop->place.line};
    const size_t count = take_triple(&rest, lines);
    if (*rest || count > 2)
        return script_misused(verb, error);
    const char *text = debug_source(session, stop->place.file);
    if (!text)
        return script_refuse(error, "This moment has no source to list.");
    json_auto_t *threads = stop->kernel ? ask_about(session, "threads", NULL) : NULL;
    const MarkedSource source = {stop->place.file,      text,
                                 stop->place,           threads,
                                 debug_points(session), debug_session_run(session)};
    g_autoptr(Page) page = console_page();
    show_marked_source(page, &source, count == 2 ? lines[0] : lines[0] - MIN(lines[0], LIST_REACH),
                       count == 2 ? lines[1] : lines[0] + LIST_REACH);
    console_print(page);
    return true;
}

static bool print_sight(Script *script, Sight sight, ArrayChoice array, GError **error) {
    g_autoptr(Page) page = console_page();
    const bool is_shown = show_sight(page, script->session, sight, array, error);
    console_print(page);
    return is_shown;
}

static bool disassemble(Script *script, const Verb *verb G_GNUC_UNUSED,
                        const char *rest G_GNUC_UNUSED, GError **error) {
    return print_sight(script, SIGHT_PTX, (ArrayChoice){0}, error);
}

static bool grid(Script *script, const Verb *verb, const char *rest, GError **error) {
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(/x\\s+)?(.+?)(?:\\s+as\\s+(.+?))?(?:\\s+width\\s+(\\S+))?(\\s+by\\s+columns)?()$",
        G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, rest, 0, &match))
        return script_misused(verb, error);
    enum { HEX = 1, EXPRESSION, ELEMENT, WIDTH, BY_COLUMNS };
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    uint64_t width = 0;
    return (!*parts[WIDTH] || parse_number(parts[WIDTH], 1, WIDEST_ARRAY, &width, error)) &&
           print_sight(script, SIGHT_ARRAY,
                       (ArrayChoice){parts[EXPRESSION], *parts[ELEMENT] ? parts[ELEMENT] : NULL,
                                     (unsigned)width, *parts[BY_COLUMNS], *parts[HEX]},
                       error);
}

static bool print_variables(Script *script, bool parameters, GError **error) {
    json_auto_t *answer =
        ask_one(script->session,
                json_pack("{ss si}", "ask", "variables", "frame", (int)script->frame), error);
    size_t count = 0;
    for (size_t i = 0; i < answer_count(answer, "variables"); i++) {
        const json_t *variable = answer_item(answer, "variables", i);
        if (answer_is(variable, "kind", "parameter") == parameters && ++count)
            script_say("%s = %s", answer_text(variable, "name"), answer_text(variable, "text"));
    }
    if (answer && count == 0)
        script_say("No %s.", parameters ? "arguments" : "locals");
    return answer;
}

static bool print_arrays(Script *script, GError **error) {
    json_auto_t *answer = ask_about(script->session, "arrays", error);
    g_autoptr(Page) page = console_page();
    if (answer)
        show_arrays(page, answer, NULL, debug_session_stop(script->session)->place.file);
    console_print(page);
    return answer;
}

static bool info(Script *script, const Verb *verb, const char *rest, GError **error) {
    static const struct {
        const char *name;
        Sight sight;
    } SIGHTS[] = {
        {"breakpoints", SIGHT_POINTS}, {"watchpoints", SIGHT_POINTS}, {"threads", SIGHT_THREADS},
        {"warps", SIGHT_THREADS},      {"lanes", SIGHT_LANES},        {"accesses", SIGHT_ACCESS},
        {"calls", SIGHT_CALLS},        {"kernels", SIGHT_CALLS},      {"findings", SIGHT_FINDINGS},
    };
    take_keyword(&rest, "cuda");
    g_autofree char *topic = g_ascii_strdown(*rest ? rest : "?", -1);
    if (g_str_has_prefix("locals", topic) || g_str_has_prefix("args", topic))
        return print_variables(script, *topic == 'a', error);
    if (g_str_has_prefix("arrays", topic))
        return print_arrays(script, error);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGHTS); i++)
        if (g_str_has_prefix(SIGHTS[i].name, topic))
            return print_sight(script, SIGHTS[i].sight, (ArrayChoice){0}, error);

    const Stop *stop = debug_session_stop(script->session);
    if (g_str_has_prefix("output", topic))
        show_program_output(script);
    else if (g_str_has_prefix("moment", topic) || g_str_has_prefix("record", topic))
        script_say("Moment %" PRIu64 " of %" PRIu64, stop->moment, stop->last_moment);
    else
        return script_misused(verb, error);
    return true;
}

const Verb SEEING_VERBS[] = {
    {"print", "p inspect", "[/FORMAT] EXPRESSION", "its value for the focused thread", print, 0,
     false},
    {"lanes", "", "[EXPRESSION]", "its value, or every variable's, in each lane of the warp",
     print_lanes, 0, false},
    {"display", "", "[/FORMAT] EXPRESSION", "print it at every stop", display, 0, false},
    {"undisplay", "", "[N]", "no longer", undisplay, 0, false},
    {"whatis", "", "EXPRESSION", "its type", print_type, false, false},
    {"ptype", "", "EXPRESSION", "its type, with the members", print_type, true, false},
    {"grid", "", "[/x] ARRAY [as TYPE] [width N] [by columns]",
     "an array or an allocation as a table", grid, 0, false},
    {"list", "l", "[LINE[,LINE]]", "the source, with the warps at each line", list, 0, false},
    {"disassemble", "", "", "the PTX", disassemble, 0, false},
    {"backtrace", "bt where", "", "the calls that led here", backtrace, 0, false},
    {"frame", "f", "[N]", "evaluate expressions in one of them", choose_frame, 0, false},
    {"up", "", "[N]", "in the caller", choose_frame, 1, false},
    {"down", "", "[N]", "in the callee", choose_frame, -1, false},
    {"info", "i", "locals|args|threads|arrays|access|calls|findings|breakpoints|output|moment",
     "that", info, 0, false},
    {0},
};
