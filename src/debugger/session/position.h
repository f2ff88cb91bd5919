// Stands a session at a moment, and asks what is to be seen there.
#pragma once

#include "debugger/session/state.h"

// Works out a position without going there. A focus that is not in the running grid's resident
// blocks gives way to the thread that runs.
bool position_find(DebugSession *session, uint64_t time, GridThread focus, Follow follow,
                   Position *position, GError **error);

// Goes there, for no special reason.
bool position_go(DebugSession *session, uint64_t time, GridThread focus, GError **error);

// Adds a paragraph to what the present stop says.
void position_note(DebugSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Each takes over what it is asked. A question that gets an "error" for its answer fails.
json_t *position_query(DebugSession *session, const Position *position, json_t *queries,
                       GError **error);
json_t *position_ask(DebugSession *session, const Position *position, json_t *query,
                     GError **error);

// "thread (3,0,0) of block (1,0,0)", for a thread of the position's grid. The session owns it.
const char *position_name_thread(DebugSession *session, const Position *position,
                                 GridThread thread);
