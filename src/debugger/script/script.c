#include "debugger/script/script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/suggest.h"
#include "debugger/script/values.h"

#define REVERSE "reverse-"

enum { HELP_COLUMN = 28 };

static bool help(ScriptState *script, const ScriptCommand *command, const char *rest,
                 GError **error);

static const ScriptCommand HELP_COMMANDS[] = {
    {"help", "h", "[COMMAND]", "this list", help, 0, false},
    {0},
};

static const struct {
    const char *heading;
    const ScriptCommand *commands;
    bool keeps_line; // that `echo` or `printf` has begun; a move ends it when it prints
} GROUPS[] = {
    {"Moving. Those marked * go backwards after `reverse-`, as in `reverse-next`; rs, rn and rc "
     "are short for three of them.",
     STEP_COMMANDS, true},
    {"Stopping", BREAK_COMMANDS, false},
    {"Seeing", INSPECT_COMMANDS, false},
    {"Writing", OUTPUT_COMMANDS, true},
    {"Programming", FLOW_COMMANDS, true},
    {"Others", HELP_COMMANDS, false},
};

static bool has_alias(const ScriptCommand *command, const char *name) {
    g_auto(GStrv) aliases = g_strsplit(command->aliases, " ", -1);
    return g_strv_contains((const char *const *)aliases, name);
}

// As in gdb, the start of a name will do if it is that of only one.
static const ScriptCommand *command_named(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) begun = g_string_new(NULL);
    const ScriptCommand *last = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++) {
        for (const ScriptCommand *command = GROUPS[i].commands; command->name; command++) {
            if (g_str_equal(command->name, name) || has_alias(command, name))
                return command;
            if (g_str_has_prefix(command->name, name)) {
                g_string_append_printf(begun, "%s\"%s\"", last ? " or " : "", command->name);
                last = command;
            }
            g_ptr_array_add(names, (void *)command->name);
        }
    }
    if (last && !strchr(begun->str, ' '))
        return last;
    if (last && *name) {
        debug_refuse(error, "\"%s\" might be %s.", name, begun->str);
        return NULL;
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *advice = suggestion(name, (const char *const *)names->pdata);
    debug_refuse(error, "There is no command \"%s\".%s \"help\" lists them.", name, advice);
    return NULL;
}

static void show_command(Page *page, const ScriptCommand *command) {
    g_autoptr(Line) usage = line_of(FG_KEY, command->can_reverse ? "* " : "  ");
    line_addf(usage, FG_STRONG, "%s ", command->name);
    line_add(usage, FG_PLAIN, command->operands);
    if (usage->width >= HELP_COLUMN) {
        page_wrap_hanging(page, NULL, usage, HELP_COLUMN / 2);
        line_clip(usage, 0);
    }
    line_pad(usage, HELP_COLUMN);
    page_say_under(page, usage, FG_FAINT, command->help);
}

static bool help(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED, const char *rest,
                 GError **error) {
    const ScriptCommand *only = *rest ? command_named(rest, error) : NULL;
    g_autoptr(Page) page = script->output->new_page();
    if (only)
        show_command(page, only);
    for (size_t i = 0; !*rest && i < G_N_ELEMENTS(GROUPS); i++) {
        page_gap(page);
        page_say(page, FG_HEADING, GROUPS[i].heading);
        for (const ScriptCommand *each = GROUPS[i].commands; each->name; each++)
            show_command(page, each);
    }
    script->output->print_page(page);
    return only || !*rest;
}

// Returns the name without "reverse-", or without the "r" that is short for that.
static const char *forward_name(const char *name) {
    static const char *const SHORT[] = {"rs", "rn", "rc", "rsi", NULL};
    if (g_strv_contains(SHORT, name))
        return name + 1;
    return g_str_has_prefix(name, REVERSE) ? name + strlen(REVERSE) : name;
}

bool script_opens_block(const char *text) {
    const char *rest = NULL;
    g_autofree char *name = command_name(text, &rest);
    const ScriptCommand *command = command_named(name, NULL);
    return command && opens_block(command);
}

static bool keeps_line(const ScriptCommand *command) {
    for (size_t i = 0; i < G_N_ELEMENTS(GROUPS); i++)
        for (const ScriptCommand *each = GROUPS[i].commands; each->name; each++)
            if (each == command)
                return GROUPS[i].keeps_line;
    return false;
}

bool script_perform(ScriptState *script, const Statement *statement, GError **error) {
    script->statement = statement;
    g_autofree char *text = with_arguments(script, statement->text);
    if (script->echoes) {
        finish_line(script);
        script_say(script, PROMPT "%s", text);
    }
    const char *rest = NULL;
    g_autofree char *name = command_name(text, &rest);
    const GPtrArray *definition = g_hash_table_lookup(script->definitions, name);
    if (definition)
        return run_definition(script, definition, rest, error);

    if (g_str_equal(name, "end") || g_str_equal(name, "else"))
        return debug_refuse(error, "This \"%s\" belongs to no block.", name);
    const bool is_reversed = forward_name(name) != name;
    const ScriptCommand *command = command_named(forward_name(name), error);
    if (!command)
        return false;
    if (is_reversed && !command->can_reverse)
        return debug_refuse(error, "\"%s\" has no direction to reverse.", command->name);
    if (!keeps_line(command))
        finish_line(script);
    script->direction =
        is_reversed == (script->default_direction == BACKWARDS) ? FORWARDS : BACKWARDS;
    return command->perform(script, command, rest, error) && run_pending_commands(script, error);
}

// A command that fails ends the blocks around it, and the script goes on after them.
static bool run_commands(ScriptState *script, FILE *file, const char *name, GError **error) {
    ScriptReader reader = {file, script->output, .prompts = isatty(fileno(file))};
    bool all_worked = true;
    while (!script->has_quit) {
        g_autoptr(GError) problem = NULL;
        Statement *statement = reader_next(&reader, &problem);
        if (!statement) {
            if (problem)
                g_propagate_prefixed_error(error, g_steal_pointer(&problem), "%s: ", name);
            break;
        }
        g_ptr_array_add(script->statements, statement);
        script->escape = ESCAPE_NONE;
        const bool has_worked = script_perform(script, statement, &problem);
        if (reader.prompts || !has_worked)
            finish_line(script);
        if (has_worked)
            continue;
        if (g_error_matches(problem, DEBUG_ERROR, DEBUG_ERROR_LOST)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            break;
        }
        g_autofree char *message =
            reader.prompts
                ? g_strdup(problem->message)
                : g_strdup_printf("%s:%u: %s", name, script->statement->line, problem->message);

        script->output->print_error(message);
        all_worked = false;
    }
    finish_line(script);
    return all_worked;
}

static ScriptState script_of(DebugSession *session, const ScriptOutput *output) {
    return (ScriptState){
        session,
        output,
        .statements = g_ptr_array_new_with_free_func(statement_free),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .point_options = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .generation = 1,
        .values = saved_values_new(),
        .displays = g_ptr_array_new_with_free_func(g_free),
        .unfinished = g_string_new(NULL),
    };
}

static void script_clear(ScriptState *script) {
    g_ptr_array_unref(script->statements);
    g_hash_table_unref(script->definitions);
    g_hash_table_unref(script->point_options);
    g_hash_table_unref(script->values);
    g_ptr_array_unref(script->displays);
    g_string_free(script->unfinished, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScriptState, script_clear)

bool script_run(DebugSession *session, const char *path, const ScriptOutput *output,
                GError **error) {
    const bool is_input = g_str_equal(path, "-");
    FILE *file = is_input ? stdin : fopen(path, "re");
    if (!file)
        return debug_refuse(error, "Cannot read the script %s: %s.", path, g_strerror(errno));
    g_auto(ScriptState) script = script_of(session, output);
    if (debug_session_stop(session)->reason == STOP_ARRIVED)
        show_stop(&script);
    const bool all_worked = run_commands(&script, file, is_input ? "standard input" : path, error);
    if (!is_input)
        (void)fclose(file);
    return all_worked;
}
