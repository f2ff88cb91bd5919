// The commands that hold others, or that change how a script is run.
#include <string.h>

#include "debugger/script/values.h"

static bool is_cut_short(const ScriptState *script) {
    return script->has_quit || script->escape != ESCAPE_NONE;
}

static bool run_block(ScriptState *script, const GPtrArray *block, GError **error) {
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

static bool test(const ScriptState *script, const char *condition, bool *holds, GError **error) {
    g_autofree char *text = evaluate_to_text(script, error, "(int)!!(%s)", condition);
    *holds = g_strcmp0(text, "1") == 0;
    return text;
}

static bool choose(ScriptState *script, const ScriptCommand *command, const char *rest,
                   GError **error) {
    const Statement *statement = script->statement;
    bool holds = false;
    return (*rest ? test(script, rest, &holds, error) : script_usage_error(command, error)) &&
           run_block(script, holds ? statement->body : statement->otherwise, error);
}

// gdb's loops end with the program, and these when a move has run out of history.
static bool loop(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error) {
    const Statement *statement = script->statement;
    if (!*rest)
        return script_usage_error(command, error);
    bool has_worked = true;
    script->loops++;
    for (bool holds = true; has_worked && holds && !is_cut_short(script);) {
        script->statement = statement;
        has_worked = test(script, rest, &holds, error) &&
                     (!holds || run_block(script, statement->body, error));
        holds = holds && script->escape != ESCAPE_LOOP;
        if (script->escape == ESCAPE_LOOP || script->escape == ESCAPE_ITERATION)
            script->escape = ESCAPE_NONE;
    }
    if (--script->loops == 0 && script->escape == ESCAPE_LOOPS)
        script->escape = ESCAPE_NONE;
    return has_worked;
}

static bool escape(ScriptState *script, const ScriptCommand *command,
                   const char *rest G_GNUC_UNUSED, GError **error) {
    if (script->loops == 0)
        return debug_refuse(error, "\"%s\" belongs inside a \"while\".", command->name);
    script->escape = (Escape)command->variant;
    return true;
}

static bool define(ScriptState *script, const ScriptCommand *command, const char *rest,
                   GError **error) {
    if (!g_regex_match_simple("^[\\w-]+$", rest, 0, 0))
        return script_usage_error(command, error);
    g_hash_table_insert(script->definitions, g_ascii_strdown(rest, -1), script->statement->body);
    return true;
}

bool run_definition(ScriptState *script, const GPtrArray *body, const char *rest, GError **error) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    while (*rest)
        g_ptr_array_add(arguments, take_word(&rest));
    const GPtrArray *outer = script->arguments;
    script->arguments = arguments;
    const bool has_worked = run_block(script, body, error);
    script->arguments = outer;
    return has_worked;
}

char *with_arguments(const ScriptState *script, const char *text) {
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

static bool attach(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                   const char *rest, GError **error) {
    if (!*rest && !newest_point(script))
        return debug_refuse(error, "There is no breakpoint to give these commands to.");
    do {
        const Point *point = *rest ? take_point(script, &rest, error) : newest_point(script);
        if (!point)
            return false;
        point_options(script, point->number)->commands = script->statement->body;
    } while (*rest);
    return true;
}

// A move ends a breakpoint's commands, and may hit a breakpoint with commands of its own.
bool run_pending_commands(ScriptState *script, GError **error) {
    if (script->is_at_point)
        return true;
    bool has_worked = true;
    script->is_at_point = true;
    while (script->pending_commands && has_worked && !is_cut_short(script)) {
        has_worked = run_block(script, g_steal_pointer(&script->pending_commands), error);
        if (script->escape == ESCAPE_POINT)
            script->escape = ESCAPE_NONE;
    }
    script->is_at_point = false;
    script->pending_commands = NULL;
    return has_worked;
}

// Takes "$name = 1", "$name += 2" or "$name++".
static bool assign(ScriptState *script, const char *rest, GError **error) {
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
    return save_value(script, parts[NAME], value, error);
}

static bool set(ScriptState *script, const ScriptCommand *command, const char *rest,
                GError **error) {
    // gdb's settings that mean nothing here, and are accepted so that its scripts run.
    static const char *const IGNORED[] = {"pagination",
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
        script->default_direction = take_keyword(&rest, "reverse") ? BACKWARDS : FORWARDS;
    else if (g_str_equal(setting, "trace-commands"))
        script->echoes = !take_keyword(&rest, "off");
    else if (!g_strv_contains(IGNORED, setting))
        return script_usage_error(command, error);
    return true;
}

static bool do_nothing(ScriptState *script G_GNUC_UNUSED,
                       const ScriptCommand *command G_GNUC_UNUSED, const char *rest G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED) {
    return true;
}

static bool quit(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                 const char *rest G_GNUC_UNUSED, GError **error G_GNUC_UNUSED) {
    script->has_quit = true;
    return true;
}

bool opens_block(const ScriptCommand *command) {
    return command->perform == choose || command->perform == loop || command->perform == define ||
           command->perform == attach;
}

const ScriptCommand FLOW_COMMANDS[] = {
    {"if", "", "CONDITION ... [else ...] end", "each part on a line of its own", choose, 0, false},
    {"while", "", "CONDITION ... end", "it also ends with the history", loop, 0, false},
    {"loop_break", "", "", "leave it", escape, ESCAPE_LOOP, false},
    {"loop_continue", "", "", "go to its next turn", escape, ESCAPE_ITERATION, false},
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
