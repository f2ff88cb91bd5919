// The user's breakpoints and watchpoints, as a search needs them.
#pragma once

#include "debugger/session/search.h"

GPtrArray *points_new(void);

// A new array of the enabled points' stop conditions. Breakpoints apply only to the threads in
// `scope`, so that other warps do not cut a step short.
json_t *points_stop_conditions(DebugSession *session, ThreadScope scope, Direction direction);

// The number of an enabled breakpoint at the call's line, or 0.
unsigned points_at_call(const DebugSession *session, const Call *call);

// Goes to where a point was hit, and says what has happened there.
bool points_arrive(DebugSession *session, const SearchHit *hit, Direction direction,
                   GError **error);

// A new stop condition for writes to what the expression names or, if that is private to the
// focused thread, for a change in its value.
json_t *points_write_condition(DebugSession *session, const char *expression, unsigned frame,
                               GError **error);
