#include "support/screen.h"

#include <stdlib.h>
#include <string.h>

enum { PAUSE_MS = 15, TIMEOUT_ROUNDS = 3000, MOUSE_OFFSET = 32 };

int screen_new(void **state) {
    Screen *screen = g_new(Screen, 1);
    screen->scratch = scratch_new();
    screen->socket = scratch_path(screen->scratch, "tmux");
    screen->hanging_ids = scratch_write(screen->scratch, "hanging", "");
    *state = screen;
    return 0;
}

static Invocation *invoke_tmux(const Screen *screen, const char *const *words) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-u", "-f", "/dev/null", "-S", screen->socket, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    const Launch launch = {.program = "tmux",
                           .folder = screen->scratch->path,
                           .environment = WORDS("LC_ALL=C.UTF-8", "TMUX", "NO_COLOR",
                                                "CUDALAB_THEME", "COLUMNS", "LINES")};
    return invoke(launch, (const char *const *)arguments);
}

int screen_free(void **state) {
    Screen *screen = *state;
    invocation_free(invoke_tmux(screen, WORDS("kill-server")));
    scratch_free(screen->scratch);
    g_free(screen);
    return 0;
}

char *screen_tmux(const Screen *screen, const char *const *words) {
    g_autoptr(Invocation) tmux = invoke_tmux(screen, words);
    assert_status(tmux, 0);
    return g_steal_pointer(&tmux->out);
}

void screen_start(Screen *screen, Setting setting) {
    g_autofree char *width = g_strdup_printf("%d", setting.width > 0 ? setting.width : 80);
    g_autofree char *height = g_strdup_printf("%d", setting.height > 0 ? setting.height : 24);
    g_autofree char *style =
        g_strconcat("bg=", setting.background != NULL ? setting.background : "default", NULL);
    g_autofree char *ids = g_strconcat("HANGING_IDS=", screen->hanging_ids, NULL);

    // A home of its own has no workspace in it, and the user's toolkit and cache stay in reach.
    g_autofree char *home = g_strconcat("HOME=", screen->scratch->path, NULL);
    g_autofree char *data = g_strconcat("XDG_DATA_HOME=", g_get_user_data_dir(), NULL);
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", g_get_user_cache_dir(), NULL);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "set", "-g", "window-style", style, ";", "set", "-g", "status",
                            "off", ";", "new-session", "-d", "-x", width, "-y", height, "-c",
                            setting.folder != NULL ? setting.folder : ".", "sh",
                            SOURCE_DIR "/tests/tui/shell.sh", "env", "TERM=screen-256color", ids,
                            home, data, cache, NULL);
    if (setting.environment != NULL)
        g_strv_builder_addv(builder, (const char **)setting.environment);
    g_strv_builder_add_many(
        builder, cudalab_path(), "--backend", "sim", "--course",
        setting.course != NULL ? setting.course : SOURCE_DIR "/tests/tui/course", NULL);
    if (setting.arguments != NULL)
        g_strv_builder_addv(builder, (const char **)setting.arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_free(screen_tmux(screen, (const char *const *)words));
}

void screen_open(Screen *screen, Setting setting) {
    screen_start(screen, setting);
    see(screen, "q quit");
}

char *screen_text(const Screen *screen, bool codes) {
    return screen_tmux(screen, WORDS("capture-pane", codes ? "-pe" : "-p"));
}

void press(const Screen *screen, const char *keys) {
    g_autofree char *command = g_strconcat("send-keys ", keys, NULL);
    g_auto(GStrv) words = g_strsplit(command, " ", 0);
    g_free(screen_tmux(screen, (const char *const *)words));
}

void type_line(const Screen *screen, const char *text) {
    g_free(screen_tmux(screen, WORDS("send-keys", "-l", "--", text)));
    press(screen, "Enter");
}

static void add_report(GString *reports, bool sgr, int button, bool released, int row, int column) {
    if (sgr)
        g_string_append_printf(reports, "\033[<%d;%d;%d%c", button, column, row,
                               released ? 'm' : 'M');
    else
        g_string_append_printf(reports, "\033[M%c%c%c", MOUSE_OFFSET + (released ? 3 : button),
                               MOUSE_OFFSET + column, MOUSE_OFFSET + row);
}

void use_mouse(const Screen *screen, int button, int times, const char *on_text) {
    g_autofree char *pattern = g_regex_escape_string(on_text, -1);
    see(screen, pattern);
    g_autofree char *text = screen_text(screen, false);
    int row = 1;
    int column = 1;
    for (const char *at = text; !g_str_has_prefix(at, on_text); at = g_utf8_next_char(at)) {
        column = *at == '\n' ? 1 : column + 1;
        row += *at == '\n';
    }
    // The terminal's description, not tmux, decides which of two encodings ncurses expects.
    g_autofree char *mode = screen_tmux(screen, WORDS("display", "-p", "#{mouse_sgr_flag}"));
    g_autoptr(GString) reports = g_string_new(NULL);
    for (int i = 0; i < times; i++) {
        add_report(reports, *mode == '1', button, false, row, column);
        if (button == LEFT_BUTTON)
            add_report(reports, *mode == '1', button, true, row, column);
    }
    g_free(screen_tmux(screen, WORDS("send-keys", "-l", "--", reports->str)));
}

void resize(const Screen *screen, int width, int height) {
    g_autofree char *columns = g_strdup_printf("%d", width);
    g_autofree char *rows = g_strdup_printf("%d", height);
    g_free(screen_tmux(screen, WORDS("resize-window", "-x", columns, "-y", rows)));
}

bool keep_waiting(int round) {
    g_usleep(PAUSE_MS * G_TIME_SPAN_MILLISECOND);
    return round < TIMEOUT_ROUNDS;
}

void await(const Screen *screen, const char *pattern, bool wanted, bool codes, const char *file,
           int line) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    assert_non_null(regex);
    for (int round = 0;; round++) {
        g_autofree char *text = screen_text(screen, codes);
        if (g_regex_match(regex, text, 0, NULL) == wanted)
            return;
        if (!keep_waiting(round)) {
            fprintf(stderr, "The screen %s /%s/:\n%s", wanted ? "lacks" : "has", pattern, text);
            _fail(file, line);
        }
    }
}

pid_t screen_process(const Screen *screen) {
    g_autofree char *path =
        screen_tmux(screen, WORDS("display", "-p", "/proc/#{pane_pid}/task/#{pane_pid}/children"));
    g_autofree char *children = read_file(g_strchomp(path));
    const pid_t process = (pid_t)strtol(children, NULL, 10);
    assert_true(process > 1);
    return process;
}

void see_shell(const Screen *screen, int status) {
    g_autofree char *ending = status < 0 ? g_strdup("job ended with \\d+, modes kept")
                                         : g_strdup_printf("job ended with %d, modes kept", status);
    see(screen, ending);
    see_no(screen, "\\? keys");
    g_autofree char *flags = screen_tmux(
        screen, WORDS("display", "-p",
                      "alternate #{alternate_on} cursor #{cursor_flag} mouse #{mouse_any_flag} "
                      "keypad #{keypad_cursor_flag}"));
    assert_string_equal(flags, "alternate 0 cursor 1 mouse 0 keypad 0\n");
}

void quit(const Screen *screen) {
    press(screen, "C-c");
    see_shell(screen, 0);
}
