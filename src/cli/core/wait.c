#include "cli/core/wait.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text/layout/print.h"

static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

typedef struct {
    Wait *wait;
    int signal;
    guint id; // 0 if there is none
} SignalSource;

struct Wait {
    GCancellable *cancellable;
    SignalSource sources[G_N_ELEMENTS(INTERRUPTS)];
    int interrupt; // the first signal to come, or 0
    GAsyncResult *result;
    int progress_width; // 0 where progress is not shown
    bool progress_showing;
};

static gboolean on_signal(void *data) {
    const SignalSource *source = data;
    if (!source->wait->interrupt)
        source->wait->interrupt = source->signal;
    g_cancellable_cancel(source->wait->cancellable);
    return G_SOURCE_CONTINUE;
}

static gboolean on_reader_gone(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED GIOCondition condition,
                               void *data) {
    SignalSource *source = data;
    on_signal(source);
    source->id = 0;
    return G_SOURCE_REMOVE;
}

// Polling tells of a closed pipe at once, where SIGPIPE would wait for the next write.
static guint add_pipe_source(SignalSource *source) {
    signal(SIGPIPE, SIG_IGN);
    struct stat output;
    bool piped = fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode);
    return piped ? g_unix_fd_add(STDOUT_FILENO, G_IO_ERR, on_reader_gone, source) : 0;
}

// A signal that came to us ignored, as under nohup, stays so.
static guint add_signal_source(SignalSource *source) {
    struct sigaction action;
    sigaction(source->signal, NULL, &action);
    return action.sa_handler == SIG_IGN ? 0 : g_unix_signal_add(source->signal, on_signal, source);
}

Wait *wait_begin(void) {
    Wait *wait = g_new0(Wait, 1);
    wait->cancellable = g_cancellable_new();
    if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        wait->progress_width = printer_for(STDERR_FILENO).width - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++) {
        SignalSource *source = &wait->sources[i];
        *source = (SignalSource){.wait = wait, .signal = INTERRUPTS[i]};
        source->id =
            source->signal == SIGPIPE ? add_pipe_source(source) : add_signal_source(source);
    }
    return wait;
}

void wait_end(Wait *wait) {
    while (g_main_context_iteration(NULL, false))
        continue; // a signal may have come with the last result
    wait_clear_progress(wait);
    for (size_t i = 0; i < G_N_ELEMENTS(INTERRUPTS); i++)
        g_clear_handle_id(&wait->sources[i].id, g_source_remove);
    signal(SIGPIPE, SIG_DFL);

    // Dying of the signal, rather than exiting, is what stops a shell's loop.
    if (wait->interrupt) {
        signal(wait->interrupt, SIG_DFL);
        raise(wait->interrupt);
    }
    g_clear_object(&wait->result);
    g_object_unref(wait->cancellable);
    g_free(wait);
}

GCancellable *wait_cancellable(const Wait *wait) {
    return wait->cancellable;
}

void wait_say(Wait *wait, const char *format, ...) {
    if (wait->progress_width == 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%.*s\033[K", wait->progress_width, text);
    wait->progress_showing = true;
}

void wait_clear_progress(Wait *wait) {
    if (wait->progress_showing)
        fputs("\r\033[K", stderr);
    wait->progress_showing = false;
}

void wait_done(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *wait) {
    g_set_object(&((Wait *)wait)->result, result);
}

GAsyncResult *wait_for_result(Wait *wait) {
    g_clear_object(&wait->result);
    while (!wait->result)
        g_main_context_iteration(NULL, true);
    return wait->result;
}
