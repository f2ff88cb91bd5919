#include "tui/term/editor.h"

#include <stdbool.h>

#define ADVICE "Set EDITOR, or open the file in any editor: saving it is enough."

// How an editor is told the line.
typedef enum { PLUS_LINE, FILE_COLON_LINE, GOTO_FILE_COLON_LINE, OPTION_LINE } Dialect;

static Dialect dialect_of(const char *program) {
    static const struct {
        const char *names;
        Dialect dialect;
    } dialects[] = {
        {"^(code|code-insiders|codium|cursor)(\\.exe|\\.cmd)?$", GOTO_FILE_COLON_LINE},
        {"^(subl|sublime_text|zed|hx|helix)(\\.exe)?$", FILE_COLON_LINE},
        {"^(kate|kwrite|clion|idea)(\\.sh)?$", OPTION_LINE},
    };
    g_autofree char *name = g_path_get_basename(program);
    for (size_t i = 0; i < G_N_ELEMENTS(dialects); i++) {
        if (g_regex_match_simple(dialects[i].names, name, G_REGEX_RAW, 0))
            return dialects[i].dialect;
    }
    return PLUS_LINE;
}

static void add_place(GStrvBuilder *words, Dialect dialect, const char *path, uint32_t line) {
    g_autofree char *plus = g_strdup_printf("+%u", line);
    g_autofree char *joined = g_strdup_printf("%s:%u", path, line);
    if (line == 0)
        g_strv_builder_add(words, path);
    else if (dialect == PLUS_LINE)
        g_strv_builder_add_many(words, plus, path, NULL);
    else if (dialect == FILE_COLON_LINE)
        g_strv_builder_add(words, joined);
    else if (dialect == GOTO_FILE_COLON_LINE)
        g_strv_builder_add_many(words, "--goto", joined, NULL);
    else
        g_strv_builder_add_many(words, "--line", plus + 1, path, NULL);
}

static bool is_installed(const char *program) {
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static const char *chosen_editor(void) {
    static const char *const variables[] = {"EDITOR", "VISUAL"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *command = g_getenv(variables[i]);
        if (command != NULL && *command != '\0')
            return command;
    }
    return is_installed("nano") ? "nano" : "vi";
}

// The setting may have arguments, as "code --wait" has, or be one path with spaces in it.
static GStrv words_of(const char *command) {
    GStrv words = NULL;
    if (is_installed(command) || !g_shell_parse_argv(command, NULL, &words, NULL))
        return g_strdupv((char *[]){(char *)command, NULL});
    return words;
}

GSubprocess *editor_start(const char *path, uint32_t line, GError **error) {
    g_auto(GStrv) command = words_of(chosen_editor());
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    add_place(builder, dialect_of(command[0]), path, line);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    GSubprocess *editor =
        g_subprocess_newv((const char *const *)words, G_SUBPROCESS_FLAGS_STDIN_INHERIT, NULL);
    if (editor == NULL)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    "The editor \"%s\" could not be started. " ADVICE, command[0]);
    return editor;
}
