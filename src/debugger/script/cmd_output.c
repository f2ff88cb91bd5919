// The commands that print the script's own text.
#include <string.h>

#include "debugger/script/values.h"

#define STRING "\"((?:[^\"\\\\]|\\\\.)*)\""

// Text waits until its line is whole.
static void write_text(ScriptState *script, const char *text) {
    GString *waiting = g_string_append(script->unfinished, text);
    const char *last = strrchr(waiting->str, '\n');
    if (!last)
        return;
    script_say(script, "%.*s", (int)(last + 1 - waiting->str), waiting->str);
    g_string_erase(waiting, 0, last + 1 - waiting->str);
}

void finish_line(ScriptState *script) {
    if (script->unfinished->len > 0)
        write_text(script, "\n");
}

// A backslash at the very end only guards the spaces before it.
static char *unescaped(const char *text) {
    g_autoptr(GRegex) last = g_regex_new("(?<!\\\\)((?:\\\\\\\\)*)\\\\$", 0, 0, NULL);
    g_autofree char *whole = g_regex_replace(last, text, -1, 0, "\\1", 0, NULL);
    return g_strcompress(whole);
}

// What lies between the quotes, if the text is one string; otherwise NULL.
static char *unquoted(const char *text) {
    if (!g_regex_match_simple("^" STRING "$", text, 0, 0))
        return NULL;
    g_autofree char *inside = g_strndup(text + 1, strlen(text) - 2);
    return unescaped(inside);
}

static bool echo(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED, const char *rest,
                 GError **error G_GNUC_UNUSED) {
    g_autofree char *text = unescaped(rest);
    write_text(script, *rest ? text : "\n");
    return true;
}

static bool output(ScriptState *script, const ScriptCommand *command, const char *rest,
                   GError **error) {
    if (!*rest)
        return script_usage_error(command, error);
    g_autofree char *text = evaluate_to_text(script, error, "%s", rest);
    if (text)
        write_text(script, text);
    return text;
}

// Splits at the commas that no bracket or quote encloses.
static GPtrArray *split_arguments(const char *text) {
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    char quote = '\0';
    int depth = 0;
    for (const char *start = text, *at = text;; at++) {
        if (!*at || (*at == ',' && depth == 0 && !quote)) {
            g_ptr_array_add(arguments, g_strstrip(g_strndup(start, (gsize)(at - start))));
            start = at + 1;
        }
        if (!*at)
            return arguments;
        if (quote && *at == '\\' && at[1])
            at++;
        else if (*at == quote || (!quote && strchr("\"'", *at)))
            quote = quote ? '\0' : *at;
        else if (!quote)
            depth += (strchr("([", *at) != NULL) - (strchr(")]", *at) != NULL);
    }
}

typedef struct {
    const ScriptState *script;
    const GPtrArray *arguments;
    guint taken;
    GError *error;
} PrintfState;

static char *string_of(PrintfState *state, const char *argument) {
    char *given = unquoted(argument);
    g_autofree char *text =
        given ? NULL : evaluate_to_text(state->script, &state->error, "/s %s", argument);
    given = text ? unquoted(text) : given;
    return given ? given : g_steal_pointer(&text);
}

// The argument's value, as the type that the conversion takes.
static char *text_for(PrintfState *state, const char *argument, char letter, bool is_long) {
    if (letter == 's')
        return string_of(state, argument);
    const char *type = strchr("feEgG", letter)    ? "double"
                       : is_long || letter == 'p' ? "long long"
                       : strchr("dic", letter)    ? "int"
                                                  : "unsigned";
    return evaluate_to_text(state->script, &state->error, "(%s)(%s)", type, argument);
}

// The pattern in `print_formatted` lets only conversions through that suit what is passed here.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void append_converted(GString *result, const char *flags, char letter, const char *text) {
    const bool is_whole = strchr("diuoxXp", letter);
    g_autofree char *format = g_strdup_printf("%%%s%s%s%c", letter == 'p' ? "#" : "", flags,
                                              is_whole ? "ll" : "", letter == 'p' ? 'x' : letter);
    if (letter == 's')
        g_string_append_printf(result, format, text);
    else if (*text == '<') // there is no value yet
        g_string_append(result, text);
    else if (is_whole)
        g_string_append_printf(result, format, (long long)g_ascii_strtoll(text, NULL, 10));
    else if (letter == 'c')
        g_string_append_printf(result, format, (int)g_ascii_strtoll(text, NULL, 10));
    else
        g_string_append_printf(result, format, g_ascii_strtod(text, NULL));
}
#pragma GCC diagnostic pop

static gboolean convert(const GMatchInfo *match, GString *result, void *data) {
    enum { WHOLE, FLAGS, LENGTH, LETTER };
    PrintfState *state = data;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char letter = *parts[LETTER];
    if (letter == '%') {
        g_string_append_c(result, '%');
    } else if (!letter) {
        debug_refuse(&state->error, "The format has a %% that printf does not know.");
    } else if (state->taken++ < state->arguments->len) {
        g_autofree char *text = text_for(state, state->arguments->pdata[state->taken - 1], letter,
                                         strpbrk(parts[LENGTH], "lz"));
        if (text)
            append_converted(result, parts[FLAGS], letter, text);
    }
    return state->error != NULL;
}

bool print_formatted(ScriptState *script, const char *rest, GError **error) {
    g_autoptr(GPtrArray) arguments = split_arguments(rest);
    g_autofree char *format = unquoted(arguments->pdata[0]);
    if (!format)
        return debug_refuse(error, "A format in double quotes comes first, as in \"%%d\\n\", i.");
    g_autoptr(GRegex) conversion =
        g_regex_new("%([-+ #0]{0,5}\\d{0,3}(?:\\.\\d{0,2})?)([hlz]{0,2})([diuoxXcfeEgGsp%]?)",
                    G_REGEX_RAW, 0, NULL);
    PrintfState state = {script, arguments, .taken = 1};
    g_autofree char *text =
        g_regex_replace_eval(conversion, format, -1, 0, 0, convert, &state, NULL);
    if (state.error) {
        g_propagate_error(error, state.error);
        return false;
    }
    if (state.taken != arguments->len)
        return debug_refuse(error, "The format has places for %u values, and is given %u.",
                            state.taken - 1, arguments->len - 1);
    write_text(script, text);
    return true;
}

static bool print(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED, const char *rest,
                  GError **error) {
    return print_formatted(script, rest, error);
}

const ScriptCommand OUTPUT_COMMANDS[] = {
    {"echo", "", "TEXT", "print it; \\n ends a line", echo, 0, false},
    {"output", "", "[/FORMAT] EXPRESSION", "print only its value", output, 0, false},
    {"printf", "", "\"FORMAT\", EXPRESSION...", "as in C", print, 0, false},
    {0},
};
