#include "tui/term/crash_handler.h"

#include <glib.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};

// A signal handler has no other way to reach these.
static struct {
    struct termios modes;
    GString *restore_codes;
    struct sigaction displaced[G_N_ELEMENTS(FATAL_SIGNALS)];
} saved;

static void reinstate_handlers(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &saved.displaced[i], NULL);
}

static void on_fatal_signal(int signal) {
    G_GNUC_UNUSED const ssize_t written =
        write(STDOUT_FILENO, saved.restore_codes->str, saved.restore_codes->len);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved.modes);
    reinstate_handlers();
    raise(signal);
}

void crash_handler_install(const char *restore_codes) {
    tcgetattr(STDIN_FILENO, &saved.modes);
    saved.restore_codes = g_string_new(restore_codes);
    const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &saved.displaced[i]);
}

void crash_handler_remove(void) {
    reinstate_handlers();
    g_string_free(g_steal_pointer(&saved.restore_codes), TRUE);
}
