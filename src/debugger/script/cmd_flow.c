// The commands that hold others, or that change how a script is run.
#include <string.h>

#include "debugger/script/values.h"

static bool is_cut_short(const Script *script) {
    return script->has_quit || script->escape != ESCAPE_NONE;
}

static bool run_block(Script *script, const GPtrArray *block, GError **error) {
    if (script->depth == DEEPEST_NESTING)
        return debug_refuse(error, "Commands may call each other at most %d deep.",
                            DEEPEST_NESTING);
    bool has_worked = true;
    script->depth++;
    for (guint i = 0; i < block->len && has_worked && !is_cut_short(script); i++)
        has_worked = script_perform(script, block->pdata[i], error);
    script->depth--;
    return has_worked;
}

static bool test(const Script *script, const char *condition, bool *holds, GError **error) {
    g_autofree char *text = ask_text(script, error, "(int)!!(%s)", condition);
    *holds = g_strcmp0(text, "1") == 0;
    return text;
}

static bool choose(Script *script, const Verb *verb, const char *rest, GError **error) {
    const Command *command = script->command;
    bool holds = false;
    return (*rest ? test(script, rest, &holds, error) : script_misused(verb, error)) &&
           run_block(script, holds ? command->body : command->otherwise, error);
}

// gdb's loops end with the program, and these when a move has run out of history.
static bool loop(Script *script, const Verb *verb, const char *rest, GError **error) {
    const Command *command = script->command;
    if (!*rest)
        return script_misused(verb, error);
    bool has_worked = true;
    script->loops++;
    for (bool holds = true; has_worked && holds && !is_cut_short(script);) {
        script->command = command;
        has_worked = test(script, rest, &holds, error) &&
                     (!holds || run_block(script, command->body, error));
        holds = holds && script->escape != ESCAPE_LOOP;
        if (script->escape == ESCAPE_LOOP || script->escape == ESCAPE_TURN)
            script->escape = ESCAPE_NONE;
    }
    if (--script->loops == 0 && script->escape == ESCAPE_LOOPS)
        script->escape = ESCAPE_NONE;
    return has_worked;
}

static bool escape(Script *script, const Verb *verb, const char *rest G_GNUC_UNUSED,
                   GError **error) {
    if (script->loops == 0)
        return debug_refuse(error, "\"%s\" belongs inside a \"while\".", verb->name);
    script->escape = (Escape)verb->detail;
    return true;
}

static bool define(Script *script, const Verb *verb, const char *rest, GError **error) {
    if (!g_regex_match_simple("^[\\w-]+$", rest, 0, 0))
        return script_misused(verb, error);
    g_hash_table_insert(script->definitions, g_ascii_strdown(rest, -1), script->command->body);
    return true;
}

bool run_definition(Script *script, const GPtrArray *body, const char *rest, GError **error) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    while (*rest)
        g_ptr_array_add(arguments, take_word(&rest));
    const GPtrArray *outer = script->arguments;
    script->arguments = arguments;
    const bool has_worked = run_block(script, body, error);
    script->arguments = outer;
    return has_worked;
}

char *with_arguments(const Script *script, const char *text) {
    GString *whole = g_string_new(text);
    if (!script->arguments)
        return g_string_free(whole, false);
    g_autofree char *count = g_strdup_printf("%u", script->arguments->len);
    g_string_replace(whole, "$argc", count, 0);
    for (guint i = script->arguments->len; i-- > 0;) { // so that $arg1 leaves $arg10 alone
        g_autofree char *name = g_strdup_printf("$arg%u", i);
        g_string_replace(whole, name, script->arguments->pdata[i], 0);
    }
    return g_string_free(whole, false);
}

static bool attach(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                   GError **error) {
    if (!*rest && !newest_point(script))
        return debug_refuse(error, "There is no breakpoint to give these commands to.");
    do {
        const Point *point = *rest ? take_point(script, &rest, error) : newest_point(script);
        if (!point)
            return false;
        habits_of(script, point->number)->commands = script->command->body;
    } while (*rest);
    return true;
}

// A move ends a breakpoint's commands, and may make the next ones due.
bool run_due_commands(Script *script, GError **error) {
    if (script->is_at_point)
        return true;
    bool has_worked = true;
    script->is_at_point = true;
    while (script->due && has_worked && !is_cut_short(script)) {
        has_worked = run_block(script, g_steal_pointer(&script->due), error);
        if (script->escape == ESCAPE_POINT)
            script->escape = ESCAPE_NONE;
    }
    script->is_at_point = false;
    script->due = NULL;
    return has_worked;
}

// Takes "$name = 1", "$name += 2" or "$name++".
static bool assign(Script *script, const char *rest, GError **error) {
    enum { NAME = 1, OPERATOR, OPERAND };
    g_autoptr(GRegex) pattern = g_regex_new(
        "^\\$([A-Za-z_]\\w*)\\s*(?|([-+])\\2()|([-+*/%&|^]?|<<|>>)=\\s*(.+))$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, rest, 0, &match))
        return debug_refuse(error, "The program has run already, so its variables cannot be "
                                   "changed. Your own are set as in \"set $i = 0\".");
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *operand = *parts[OPERAND] ? parts[OPERAND] : "1";
    g_autofree char *value =
        *parts[OPERATOR] ? g_strdup_printf("$%s %s (%s)", parts[NAME], parts[OPERATOR], operand)
                         : g_strdup(operand);
    return keep_value(script, parts[NAME], value, error);
}

static bool set(Script *script, const Verb *verb, const char *rest, GError **error) {
    // gdb's settings of matters that do not arise here, or of its layout.
    static const char *const IDLE[] = {"pagination",
                                       "confirm",
                                       "height",
                                       "width",
                                       "print",
                                       "breakpoint",
                                       "verbose",
                                       "style",
                                       "cuda",
                                       "record",
                                       "can-use-hw-watchpoints",
                                       "debuginfod",
                                       NULL};
    if (take_keyword(&rest, "var") || take_keyword(&rest, "variable") || strpbrk(rest, "$="))
        return assign(script, rest, error);
    g_autofree char *word = take_word(&rest);
    g_autofree char *setting = g_ascii_strdown(word, -1);
    if (g_str_equal(setting, "exec-direction"))
        script->usual = take_keyword(&rest, "reverse") ? BACKWARDS : FORWARDS;
    else if (g_str_equal(setting, "trace-commands"))
        script->echoes = !take_keyword(&rest, "off");
    else if (!g_strv_contains(IDLE, setting))
        return script_misused(verb, error);
    return true;
}

static bool do_nothing(Script *script G_GNUC_UNUSED, const Verb *verb G_GNUC_UNUSED,
                       const char *rest G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    return true;
}

static bool quit(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest G_GNUC_UNUSED,
                 GError **error G_GNUC_UNUSED) {
    script->has_quit = true;
    return true;
}

bool opens_block(const Verb *verb) {
    return verb->perform == choose || verb->perform == loop || verb->perform == define ||
           verb->perform == attach;
}

const Verb FLOW_VERBS[] = {
    {"if", "", "CONDITION ... [else ...] end", "each part on a line of its own", choose, 0, false},
    {"while", "", "CONDITION ... end", "it also ends with the history", loop, 0, false},
    {"loop_break", "", "", "leave it", escape, ESCAPE_LOOP, false},
    {"loop_continue", "", "", "go to its next turn", escape, ESCAPE_TURN, false},
    {"define", "", "NAME ... end", "a command of your own, with $arg0, $arg1 and $argc", define, 0,
     false},
    {"commands", "", "[N...] ... end", "what to do at a breakpoint, by default the newest", attach,
     0, false},
    {"silent", "", "", "as the first of those, do not announce the stop", do_nothing, 0, false},
    {"set", "", "$NAME = EXPRESSION|trace-commands on|off|exec-direction forward|reverse",
     "a variable of your own; print each command; swap the two directions", set, 0, false},
    {"kill", "", "", "nothing, since the program has ended", do_nothing, 0, false},
    {"quit", "q exit", "", "stop reading commands", quit, 0, false},
    {0},
};
