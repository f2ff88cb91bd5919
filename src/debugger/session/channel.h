// The tool's end of the socket to the replay server, which is the process that keeps a run's
// history.
#pragma once

#include "base/json_fields.h"
#include "debugger/session/session.h"

typedef struct Channel Channel;

// Sets `programs_end` to a descriptor for the run, which the caller closes.
Channel *channel_new(DebugHistory history, int *programs_end, GError **error);

// Ends every process of the history.
void channel_free(Channel *channel);

// After the run: whether the program has got as far as keeping a history.
bool channel_connect(Channel *channel);

// Takes ownership of the request, and returns the reply, which the caller owns.
json_t *channel_request(Channel *channel, json_t *request, GCancellable *cancellable,
                        GError **error);

static inline void set_number(json_t *object, const char *key, uint64_t number) {
    json_object_set_new(object, key, json_integer((json_int_t)number));
}
