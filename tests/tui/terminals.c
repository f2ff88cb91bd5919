// Terminals of every kind, and every way of leaving one.

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "support/screen.h"

#define ANY_COLOUR "\033\\[([0-9]+;)*(3[0-8]|4[0-8]|9[0-7])"

static void open_diff(Screen *screen, Setting setting) {
    screen_open(screen, setting);
    press(screen, "Enter 2");
    see(screen, "devise");
}

static void assert_no_codes(const Screen *screen, const char *pattern) {
    await(screen, pattern, false, true, __FILE__, __LINE__);
}

static void no_color_marks_without_colour(void **state) {
    open_diff(*state, (Setting){.environment = WORDS("NO_COLOR=1"), .background = "#000000"});
    see_codes(*state, "\033\\[(\\d+;)*7m(\033\\[\\d+m)*devise");
    assert_no_codes(*state, ANY_COLOUR);
    quit(*state);
}

static void eight_colours_are_enough(void **state) {
    open_diff(*state, (Setting){.environment = WORDS("TERM=screen", "CUDALAB_THEME=dark")});
    see_codes(*state, "\033\\[31m(\033\\[\\d+m)*devise");
    assert_no_codes(*state, "8;5;");
    quit(*state);
}

static void a_dark_background_is_noticed(void **state) {
    open_diff(*state, (Setting){.background = "#101018"});
    see_codes(*state, "48;5;52mdevise");
    quit(*state);
}

static void a_light_background_is_noticed(void **state) {
    open_diff(*state, (Setting){.background = "#fdf6e3"});
    see_codes(*state, "48;5;217mdevise");
    quit(*state);
}

static void an_ascii_locale_gets_ascii(void **state) {
    Screen *screen = *state;
    screen_open(screen, (Setting){.environment = WORDS("LC_ALL=C")});
    see(screen, "> 1  sums");
    press(screen, "Enter");
    see(screen, "\\+------\\+\n \\| host \\| --> device");
    see(screen, "\\[\\*\\]-~-o-\\+");
    see_no(screen, "[^\n -~]");
    quit(screen);
}

static void a_dumb_terminal_is_refused(void **state) {
    screen_start(*state, (Setting){.width = 200, .environment = WORDS("TERM=dumb")});
    see(*state, "TERM=dumb.*cudalab compare");
    see_shell(*state, 2);
}

enum { HANGING_PROCESSES = 2 };

// Opens the lesson whose program hangs, and returns once both of its processes do.
static GStrv start_hanging(Screen *screen) {
    screen_open(screen, (Setting){0});
    press(screen, "j Enter 3");
    for (int round = 0;; round++) {
        g_autofree char *signed_in = read_file(screen->hanging_ids);
        g_auto(GStrv) ids = g_strsplit(g_strchomp(signed_in), "\n", 0);
        if (g_strv_length(ids) == HANGING_PROCESSES)
            return g_steal_pointer(&ids);
        assert_true(keep_waiting(round));
    }
}

// A process whose parent has died stays a zombie wherever nothing collects orphans.
static bool is_alive(const char *id) {
    g_autofree char *path = g_strdup_printf("/proc/%s/status", id);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) && strstr(status, "State:\tZ") == NULL;
}

static void await_end(GStrv ids) {
    for (int round = 0; is_alive(ids[0]) || is_alive(ids[1]); round++)
        assert_true(keep_waiting(round));
}

static void a_hanging_run_blocks_nothing_and_can_be_cancelled(void **state) {
    Screen *screen = *state;
    g_auto(GStrv) ids = start_hanging(screen);
    see(screen, "broken .* running");
    press(screen, "2");
    see(screen, "running \\d+\\.\\d s(.*\n)+.*#include");
    assert_true(is_alive(ids[0]) && is_alive(ids[1]));
    press(screen, "3 x");
    see(screen, "The run was cancelled");
    await_end(ids);
    quit(screen);
}

static void ctrl_c_leaves_nothing(void **state) {
    g_auto(GStrv) ids = start_hanging(*state);
    quit(*state);
    await_end(ids);
}

static void end_with(Screen *screen, int signal, int status) {
    g_auto(GStrv) ids = start_hanging(screen);
    kill(screen_process(screen), signal);
    see_shell(screen, status);
    await_end(ids);
}

static void sigterm_leaves_nothing(void **state) {
    end_with(*state, SIGTERM, 128 + SIGTERM);
}

static void sighup_leaves_nothing(void **state) {
    end_with(*state, SIGHUP, 128 + SIGHUP);
}

static void a_crash_leaves_nothing(void **state) {
    end_with(*state, SIGABRT, 128 + SIGABRT);
}

static void a_closed_window_leaves_nothing(void **state) {
    g_auto(GStrv) ids = start_hanging(*state);
    g_free(screen_tmux(*state, WORDS("kill-server")));
    await_end(ids);
}

static void ctrl_z_lends_the_terminal_to_the_shell(void **state) {
    Screen *screen = *state;
    screen_open(screen, (Setting){.environment = WORDS("TERM=xterm-256color")});
    press(screen, "C-z");
    see_shell(screen, 128 + SIGTSTP);
    resize(screen, 100, 30);
    press(screen, "Enter");
    see(screen, "\\A(.*\n){29}.{90,}q quit");
    press(screen, "Down");
    use_mouse(screen, LEFT_BUTTON, 1, "mangled");
    see(screen, "▌  3  mangled");
    quit(screen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        screen_test(no_color_marks_without_colour),
        screen_test(eight_colours_are_enough),
        screen_test(a_dark_background_is_noticed),
        screen_test(a_light_background_is_noticed),
        screen_test(an_ascii_locale_gets_ascii),
        screen_test(a_dumb_terminal_is_refused),
        screen_test(a_hanging_run_blocks_nothing_and_can_be_cancelled),
        screen_test(ctrl_c_leaves_nothing),
        screen_test(sigterm_leaves_nothing),
        screen_test(sighup_leaves_nothing),
        screen_test(a_crash_leaves_nothing),
        screen_test(a_closed_window_leaves_nothing),
        screen_test(ctrl_z_lends_the_terminal_to_the_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
