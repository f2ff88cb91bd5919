#include "cli/script/script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/script/verb.h"
#include "lab/course/suggest.h"

#define PROMPT "(cudalab) "
#define REVERSE "reverse-"

enum { LONGEST_LINE = 16384, HELP_COLUMN = 28 };

static bool help(Script *script, const Verb *verb, const char *rest, GError **error);

static bool echo(Script *script G_GNUC_UNUSED, const Verb *verb G_GNUC_UNUSED, const char *rest,
                 GError **error G_GNUC_UNUSED) {
    g_autofree char *text = g_strcompress(g_str_has_suffix(rest, "\\") ? "" : rest);
    script_say("%s", *text ? text : "\n");
    return true;
}

static bool set(Script *script, const Verb *verb, const char *rest, GError **error) {
    if (take_keyword(&rest, "exec-direction"))
        script->usual = take_keyword(&rest, "reverse") ? BACKWARDS : FORWARDS;
    else if (take_keyword(&rest, "trace-commands"))
        script->echoes = !take_keyword(&rest, "off");
    else if (strchr(rest, '='))
        return script_refuse(error,
                             "The program has run already, so its variables cannot be changed.");
    else if (!take_keyword(&rest, "pagination") &&
             !take_keyword(&rest, "confirm")) // neither is ever on
        return script_misused(verb, error);
    return true;
}

static bool quit(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest G_GNUC_UNUSED,
                 GError **error G_GNUC_UNUSED) {
    script->has_quit = true;
    return true;
}

static const Verb OWN_VERBS[] = {
    {"echo", "", "TEXT", "print it", echo, 0, false},
    {"set", "", "trace-commands on|off, or exec-direction forward|reverse",
     "print each command; or swap the two directions", set, 0, false},
    {"help", "h", "[COMMAND]", "this list", help, 0, false},
    {"quit", "q exit", "", "stop reading commands", quit, 0, false},
    {0},
};

static const struct {
    const char *heading;
    const Verb *verbs;
} GROUPS[] = {
    {"Moving. Those marked * go backwards after `reverse-`, as in `reverse-next`; rs, rn and rc "
     "are short for three of them.",
     MOVING_VERBS},
    {"Stopping", STOPPING_VERBS},
    {"Seeing", SEEING_VERBS},
    {"Others", OWN_VERBS},
};

static bool has_alias(const Verb *verb, const char *name) {
    g_auto(GStrv) aliases = g_strsplit(verb->aliases, " ", -1);
    return g_strv_contains((const char *const *)aliases, name);
}

// As in gdb, the start of a name will do if it is that of only one.
static const Verb *verb_named(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const Verb *begun = NULL;
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        for (const Verb *verb = GROUPS[i].verbs; verb->name; verb++) {
            if (g_str_equal(verb->name, name) || has_alias(verb, name))
                return verb;
            if (g_str_has_prefix(verb->name, name) && count++ == 0)
                begun = verb;
            g_ptr_array_add(names, (void *)verb->name);
        }
    }
    if (count == 1)
        return begun;
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = suggestion(name, (const char *const *)names->pdata);
    script_refuse(error, "There is no command \"%s\".%s \"help\" lists them.", name, advice);
    return NULL;
}

static void show_verb(Page *page, const Verb *verb) {
    g_autoptr(Line) usage = line_of(INK_KEY, verb->can_reverse ? "* " : "  ");
    line_addf(usage, INK_STRONG, "%s ", verb->name);
    line_add(usage, INK_PLAIN, verb->operands);
    if (usage->width >= HELP_COLUMN) {
        page_wrap_hanging(page, NULL, usage, HELP_COLUMN / 2);
        line_clip(usage, 0);
    }
    line_pad(usage, HELP_COLUMN);
    page_say_under(page, usage, INK_FAINT, verb->help);
}

static bool help(Script *script G_GNUC_UNUSED, const Verb *verb G_GNUC_UNUSED, const char *rest,
                 GError **error) {
    const Verb *only = *rest ? verb_named(rest, error) : NULL;
    g_autoptr(Page) page = console_page();
    if (only)
        show_verb(page, only);
    for (size_t i = 0; !*rest && i < G_N_ELEMENTS(GROUPS); i++) {
        page_gap(page);
        page_say(page, INK_HEADING, GROUPS[i].heading);
        for (const Verb *each = GROUPS[i].verbs; each->name; each++)
            show_verb(page, each);
    }
    console_print(page);
    return only || !*rest;
}

// Returns the name without "reverse-", or without the "r" that is short for that.
static const char *forward_name(const char *name) {
    static const char *const SHORT[] = {"rs", "rn", "rc", "rsi", NULL};
    if (g_strv_contains(SHORT, name))
        return name + 1;
    return g_str_has_prefix(name, REVERSE) ? name + strlen(REVERSE) : name;
}

static bool carry_out(Script *script, const char *command, GError **error) {
    if (script->echoes)
        script_say(PROMPT "%s", command);
    const size_t length = MAX(strcspn(command, " \t/(*&$"), 1);
    g_autofree char *name = g_ascii_strdown(command, (gssize)length);
    const bool is_reversed = forward_name(name) != name;
    const Verb *verb = verb_named(forward_name(name), error);
    if (!verb)
        return false;
    if (is_reversed && !verb->can_reverse)
        return script_refuse(error, "\"%s\" has no direction to reverse.", verb->name);
    script->direction = is_reversed == (script->usual == BACKWARDS) ? FORWARDS : BACKWARDS;
    return verb->perform(script, verb, command + length + strspn(command + length, " \t"), error);
}

// Returns false at the end, or with an error if this is no text.
static bool read_command(FILE *file, GString *line, GError **error) {
    g_string_truncate(line, 0);
    int byte = 0;
    while (line->len <= LONGEST_LINE && (byte = getc(file)) != EOF && byte != '\n' && byte != '\r')
        g_string_append_c(line, (char)byte);
    if (byte == '\r' && (byte = getc(file)) != '\n')
        (void)ungetc(byte, file);
    if (ferror(file))
        return script_refuse(error, "It cannot be read: %s.", g_strerror(errno));
    if (memchr(line->str, '\0', line->len))
        return script_refuse(
            error,
            "It is not UTF-8 text. If it was saved as UTF-16 or \"Unicode\", save it as UTF-8.");
    if (line->len > LONGEST_LINE)
        return script_refuse(error, "A command may be at most %d bytes long.", LONGEST_LINE);
    g_string_replace(line, "\uFEFF", "", 0);
    g_string_replace(line, "\u00A0", " ", 0);
    return byte != EOF || line->len > 0;
}

static bool run_commands(Script *script, FILE *file, const char *name, GError **error) {
    const bool prompts = isatty(fileno(file));
    g_autoptr(GString) line = g_string_new(NULL);
    bool all_worked = true;
    for (unsigned number = 1; !script->has_quit; number++) {
        fputs(prompts ? PROMPT : "", stdout);
        fflush(stdout);
        g_autoptr(GError) problem = NULL;
        if (!read_command(file, line, &problem)) {
            if (problem)
                g_propagate_prefixed_error(error, g_steal_pointer(&problem), "%s: ", name);
            break;
        }
        g_autofree char *command = g_strstrip(g_utf8_make_valid(line->str, -1));
        if (!*command || *command == '#' || carry_out(script, command, &problem))
            continue;
        if (g_error_matches(problem, DEBUG_ERROR, DEBUG_ERROR_LOST)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            break;
        }
        g_autofree char *message =
            prompts ? g_strdup(problem->message)
                    : g_strdup_printf("%s:%u: %s", name, number, problem->message);
        console_complain(message);
        all_worked = false;
    }
    return all_worked;
}

bool script_run(DebugSession *session, const char *path, GError **error) {
    const bool is_input = g_str_equal(path, "-");
    FILE *file = is_input ? stdin : fopen(path, "re");
    if (!file)
        return script_refuse(error, "Cannot read the script %s: %s.", path, g_strerror(errno));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) displays = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) temporary = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ignored = g_hash_table_new(NULL, NULL);
    Script script = {session, .values = values, .displays = displays, .temporary = temporary,
                     .ignored = ignored};
    if (debug_session_stop(session)->reason == STOP_ARRIVED)
        show_stop(&script);
    const bool all_worked = run_commands(&script, file, is_input ? "standard input" : path, error);
    if (!is_input)
        (void)fclose(file);
    return all_worked;
}
