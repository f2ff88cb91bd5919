// Finds the command that the user means, checks what it was given, and performs it.
#include <locale.h>
#include <stdio.h>

#include "base/suggest.h"
#include "cli/core/command.h"
#include "cli/core/console.h"
#include "cli/core/context.h"
#include "cli/core/help.h"

const Command *const COMMANDS[] = {
    &INIT_COMMAND,   &LIST_COMMAND,   &READ_COMMAND,    &CHECK_COMMAND,   &WATCH_COMMAND,
    &HINT_COMMAND,   &RESET_COMMAND,  &SUBMIT_COMMAND,  &EXPLAIN_COMMAND, &COMPARE_COMMAND,
    &RUN_COMMAND,    &DEBUG_COMMAND,  &PROFILE_COMMAND, &BENCH_COMMAND,   &NEW_COMMAND,
    &VERIFY_COMMAND, &ASSIGN_COMMAND, &GRADE_COMMAND,   &DOCTOR_COMMAND,  NULL,
};

static bool take_word(Arguments *arguments, const char *word) {
    bool found = arguments->words->len > 0 && g_str_equal(arguments->words->pdata[0], word);
    if (found)
        g_ptr_array_remove_index(arguments->words, 0);
    return found;
}

static const Command *take_command(Arguments *arguments) {
    if (take_word(arguments, "help"))
        arguments->given |= WITH(HELP);
    for (const Command *const *command = COMMANDS; *command; command++)
        if (take_word(arguments, (*command)->name))
            return *command;
    return &LAB_COMMAND;
}

// A first word that names no command must name a lesson.
static bool check_first_word(const Arguments *arguments, GError **error) {
    if (arguments->words->len == 0)
        return true;
    const char *word = arguments->words->pdata[0];
    g_autoptr(CommandContext) context = context_open(arguments, WORKSPACE_OPTIONAL, NULL);
    if (context && context_lesson(context, arguments, NULL))
        return true;
    if (g_str_has_suffix(word, ".cu"))
        return usage_error(error, "To run a file, type: cudalab run %s", word);

    g_auto(GStrv) ids = context ? course_ids(context->course) : g_new0(char *, 1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Command *const *command = COMMANDS; *command; command++)
        g_strv_builder_add(builder, (*command)->name);
    g_strv_builder_addv(builder, (const char **)ids);
    g_auto(GStrv) names = g_strv_builder_end(builder);

    const char *nearest = nearest_choice(word, (const char *const *)names);
    if (nearest ? g_str_equal(nearest, word) : !context)
        return true; // without a course, the lab will say why there is none
    g_autofree char *help = suggestion(word, (const char *const *)names);
    return usage_error(error, "There is no command or lesson \"%s\".%s", word,
                       nearest ? help : " See \"cudalab --help\".");
}

static bool check_usage(const Command *command, const Arguments *arguments, GError **error) {
    g_autofree char *name = g_strjoin(" ", "cudalab", command->name, NULL);
    const GPtrArray *words = arguments->words;
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (option_in(arguments->given & ~(command->options | WITH(COURSE)), option))
            return usage_error(error, "--%s does not go with \"%s\". See \"%s --help\".",
                               OPTION_TEXTS[option].name, name, name);
    if (words->len < command->fewest_words)
        return usage_error(error, "%s", command->missing);

    const char *extra = command->takes_program_args ? NULL : arguments->program_args[0];
    if (words->len > command->most_words)
        extra = words->pdata[command->most_words];
    if (extra)
        return usage_error(error, "\"%s\" is one word too many. See \"%s --help\".", extra, name);
    return true;
}

static ExitStatus perform(Arguments *arguments, GError **error) {
    const Command *command = take_command(arguments);
    if (option_in(arguments->given, OPTION_HELP)) {
        print_help(command);
        return EXIT_OK;
    }
    if (option_in(arguments->given, OPTION_VERSION)) {
        puts("cudalab " CUDALAB_VERSION);
        return EXIT_OK;
    }

    if (command == &LAB_COMMAND && !check_first_word(arguments, error))
        return EXIT_TROUBLE;
    return check_usage(command, arguments, error) ? command->perform(arguments, error)
                                                  : EXIT_TROUBLE;
}

int main(int argc, char **argv) {
    // Characters follow the user's locale. Numbers and messages are the same everywhere.
    setlocale(LC_CTYPE, "");
    // Every file is local, so GIO need not load its modules or look for a session bus.
    g_setenv("GIO_USE_VFS", "local", true);

    g_autoptr(GError) error = NULL;
    g_autoptr(Arguments) arguments = arguments_parse(argc, argv, &error);
    ExitStatus status = arguments ? perform(arguments, &error) : EXIT_TROUBLE;
    if (!error && console_flush(&error))
        return (int)status;
    console_error(error->message);
    return EXIT_TROUBLE;
}
