// Writes one event: a flat JSON object on a line. A crash is reported from a signal handler, so
// this takes no lock and allocates nothing, which rules out a JSON library. Each event is one
// write, which keeps those of different threads and processes apart.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "wire/protocol.h"

// Sends events to `descriptor` from now on; -1 drops them. The library does this for itself, as it
// is loaded, with the descriptor that the environment names.
void wire_connect(int descriptor);
bool wire_is_connected(void);

typedef struct {
    size_t length;
    char text[WIRE_LONGEST_EVENT];
} WireEvent;

void wire_event_begin(WireEvent *event, const char *kind);

// Leaves out a NULL value, and cuts one short at 4000 bytes. An event has room for three such.
void wire_event_string(WireEvent *event, const char *key, const char *value);

void wire_event_number(WireEvent *event, const char *key, int64_t value);
void wire_event_numbers(WireEvent *event, const char *key, const uint32_t *values, size_t count);
void wire_event_flag(WireEvent *event, const char *key, bool value);
void wire_event_send(WireEvent *event);
