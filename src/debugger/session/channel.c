#include "debugger/session/channel.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>

// The supervisor holds the socket open too, so the replay server's death has to be polled for.
enum { POLL_MICROSECONDS = 100000, PIECE_BYTES = 65536 };

struct Channel {
    GSocket *socket;
    pid_t server_pid;
};

static bool send_text(Channel *channel, const char *text) {
    size_t left = strlen(text);
    for (gssize sent = 0; left > 0 && sent >= 0; text += sent, left -= (size_t)sent)
        sent = g_socket_send(channel->socket, text, left, NULL, NULL);
    return left == 0;
}

static bool send_new(Channel *channel, json_t *message) {
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    return text && send_text(channel, text) && send_text(channel, "\n");
}

static bool is_alive(const Channel *channel) {
    return channel->server_pid > 0 && kill(channel->server_pid, 0) == 0;
}

// An empty line interrupts the replay server, which still replies.
static json_t *receive(Channel *channel, GCancellable *cancellable) {
    g_autoptr(GString) line = g_string_new(NULL);
    while (line->len == 0 || line->str[line->len - 1] != '\n') {
        if (g_cancellable_is_cancelled(cancellable) && send_text(channel, "\n"))
            cancellable = NULL;
        if (!g_socket_condition_timed_wait(channel->socket, G_IO_IN, POLL_MICROSECONDS, cancellable,
                                           NULL)) {
            if (!is_alive(channel))
                return NULL;
            continue;
        }
        char piece[PIECE_BYTES];
        const gssize size = g_socket_receive(channel->socket, piece, sizeof piece, NULL, NULL);
        if (size <= 0)
            return NULL;
        g_string_append_len(line, piece, size);
    }
    return json_loads(line->str, 0, NULL);
}

Channel *channel_new(DebugHistory history, int *programs_end, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_FAILED, "Cannot start the debugger: %s.",
                    g_strerror(errno));
        return NULL;
    }
    Channel *channel = g_new0(Channel, 1);
    channel->socket = g_socket_new_from_fd(ends[0], NULL);
    *programs_end = ends[1];
    send_new(channel, json_pack("{sI sI}", "memory_bytes", (json_int_t)history.memory_bytes,
                                "first_call", (json_int_t)history.first_call));
    return channel;
}

void channel_free(Channel *channel) {
    g_object_unref(channel->socket);
    g_free(channel);
}

bool channel_connect(Channel *channel) {
    json_auto_t *greeting =
        g_socket_get_available_bytes(channel->socket) > 0 ? receive(channel, NULL) : NULL;
    channel->server_pid = (pid_t)number_in(greeting, "archivist");
    return is_alive(channel);
}

json_t *channel_request(Channel *channel, json_t *request, GCancellable *cancellable,
                        GError **error) {
    json_auto_t *owned = request;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    json_auto_t *reply = is_alive(channel) && send_new(channel, json_incref(owned))
                             ? receive(channel, cancellable)
                             : NULL;
    if (!reply) {
        channel->server_pid = 0;
        g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_LOST,
                    "A process that held the program's history has been killed, perhaps for want "
                    "of memory. Start the debugger again, with a smaller `--history`.");
        return NULL;
    }
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (flag_in(reply, "failed")) {
        g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED,
                    "The replay of the program died on the way, so the debugger stays where it "
                    "was. That happens when memory runs out, or if the kernel depended on what "
                    "the host did while it ran.");
        return NULL;
    }
    return g_steal_pointer(&reply);
}
