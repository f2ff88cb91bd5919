// The driver's contexts. They all share the one device, which is reset when the last of them ends.
// The runtime works in the primary context, so a program may mix the two APIs.
#pragma once

#include "shim/core/shim.h"

void context_initialise(void);
bool context_is_initialised(void);

// What the runtime does on every call: starts the primary context, and uses it if none is current.
void context_start_runtime(void);

// Whether the thread has a context that works: success, or why not.
Status context_check(void);

void *context_current(void);
Status context_set_current(void *context);
Status context_push(void *context);
Status context_pop(void **context);
Status context_create(void **context);
Status context_destroy(void *context);
Status context_retain_primary(void **context);
Status context_release_primary(void);
