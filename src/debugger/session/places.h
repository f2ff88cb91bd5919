// Turns what a user calls a place into the lines of device code, or the calls, that are there.
#pragma once

#include "debugger/session/state.h"

typedef struct {
    Place place;
    json_t *traps; // an array, set for all threads; empty at a line of the host's
} Target;

static inline void target_clear(Target *target) {
    json_decref(target->traps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

// A place with no file is in the present one, or else the first source.
bool target_at(DebugSession *session, Place place, Target *target, GError **error);

// `where` is as for debug_break.
bool target_named(DebugSession *session, const char *where, Target *target, GError **error);
