#include "wire/event.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_STRING = 4000 };

static int channel = -1;

void wire_connect(int descriptor) {
    channel = descriptor;
}

bool wire_is_connected(void) {
    return channel >= 0;
}

// The channel is this program's alone: one that it starts gets neither variable nor descriptor.
__attribute__((constructor)) static void connect_from_environment(void) {
    const char *text = getenv(WIRE_DESCRIPTOR_VARIABLE);
    gint64 descriptor = -1;
    if (text && g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &descriptor, NULL) &&
        fcntl((int)descriptor, F_SETFD, FD_CLOEXEC) == 0)
        wire_connect((int)descriptor);
    unsetenv(WIRE_DESCRIPTOR_VARIABLE);
}

static void put_character(WireEvent *event, char character) {
    if (event->length < sizeof event->text)
        event->text[event->length++] = character;
}

static void put(WireEvent *event, const char *text) {
    while (*text)
        put_character(event, *text++);
}

static void put_number(WireEvent *event, int64_t value) {
    char digits[sizeof "-9223372036854775808"] = "";
    char *first = digits + sizeof digits - 1;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--first = '-';
    put(event, first);
}

// Bytes past ASCII go as they are: the reader repairs what is not UTF-8.
static void put_string(WireEvent *event, const char *value) {
    const size_t end = event->length + LONGEST_STRING;
    put_character(event, '"');
    for (; *value && event->length < end; value++) {
        const unsigned char byte = *value;
        if (byte < ' ' || byte == '"' || byte == '\\') {
            put(event, "\\u00");
            put_character(event, "0123456789abcdef"[byte / 16]);
            put_character(event, "0123456789abcdef"[byte % 16]);
        } else {
            put_character(event, *value);
        }
    }
    put(event, *value ? "...\"" : "\"");
}

static void put_key(WireEvent *event, const char *key) {
    put_character(event, ',');
    put_string(event, key);
    put_character(event, ':');
}

void wire_event_begin(WireEvent *event, const char *kind) {
    event->length = 0;
    put(event, "{\"event\":");
    put_string(event, kind);
}

void wire_event_string(WireEvent *event, const char *key, const char *value) {
    if (!value)
        return;
    put_key(event, key);
    put_string(event, value);
}

void wire_event_number(WireEvent *event, const char *key, int64_t value) {
    put_key(event, key);
    put_number(event, value);
}

void wire_event_numbers(WireEvent *event, const char *key, const uint32_t *values, size_t count) {
    put_key(event, key);
    put_character(event, '[');
    for (size_t i = 0; i < count; i++) {
        put(event, i ? "," : "");
        put_number(event, values[i]);
    }
    put_character(event, ']');
}

void wire_event_flag(WireEvent *event, const char *key, bool value) {
    put_key(event, key);
    put(event, value ? "true" : "false");
}

void wire_event_send(WireEvent *event) {
    if (!wire_is_connected())
        return;
    put(event, "}\n");
    const int programs_errno = errno;
    for (size_t sent = 0; sent < event->length;) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(write(channel, event->text + sent, event->length - sent));
        if (count < 0)
            break;
        sent += (size_t)count;
    }
    errno = programs_errno;
}
