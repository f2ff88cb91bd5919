// Turns what a user calls a place into the lines of device code, or the calls, that are there.
#pragma once

#include "debugger/session/state.h"

typedef struct {
    Place place;
    json_t *stop_conditions; // an array, set for all threads; empty at a line of the host's
} BreakTarget;

static inline void target_clear(BreakTarget *target) {
    json_decref(target->stop_conditions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BreakTarget, target_clear)

// A place with no file is in the present one, or else the first source.
bool target_at(DebugSession *session, Place place, BreakTarget *target, GError **error);

// `where` is as for debug_break.
bool target_named(DebugSession *session, const char *where, BreakTarget *target, GError **error);
