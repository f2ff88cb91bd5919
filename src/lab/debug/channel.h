// The tool's end of the socket to the process that keeps a run's history.
#pragma once

#include "lab/debug/session.h"

typedef struct Channel Channel;

// Sets `programs_end` to a descriptor for the run, which the caller closes.
Channel *channel_new(DebugHistory history, int *programs_end, GError **error);

// Ends every process of the history.
void channel_free(Channel *channel);

// After the run: whether the program has got as far as keeping a history.
bool channel_connect(Channel *channel);

// Takes over the request.
json_t *channel_ask(Channel *channel, json_t *request, GCancellable *cancellable, GError **error);

// What is missing reads as zero.
static inline uint64_t number_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline const char *string_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static inline void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer((json_int_t)number));
}
