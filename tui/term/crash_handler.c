#include "tui/term/crash_handler.h"

#include <glib.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGQUIT};

// A signal handler has no other way to reach these.
static struct {
    struct termios modes;
    GString *farewell;
    struct sigaction displaced[G_N_ELEMENTS(FATAL_SIGNALS)];
} rescue;

static void reinstate_handlers(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &rescue.displaced[i], NULL);
}

static void on_fatal_signal(int signal) {
    G_GNUC_UNUSED const ssize_t written =
        write(STDOUT_FILENO, rescue.farewell->str, rescue.farewell->len);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &rescue.modes);
    reinstate_handlers();
    raise(signal);
}

void rescue_arm(const char *farewell) {
    tcgetattr(STDIN_FILENO, &rescue.modes);
    rescue.farewell = g_string_new(farewell);
    const struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++)
        sigaction(FATAL_SIGNALS[i], &action, &rescue.displaced[i]);
}

void rescue_disarm(void) {
    reinstate_handlers();
    g_string_free(g_steal_pointer(&rescue.farewell), TRUE);
}
