// Moves a session to a time, and finds out where the threads are at that time.
#pragma once

#include "debugger/session/queries.h"
#include "debugger/session/state.h"

// Works out a position without going there. A focus that is not in the running grid's resident
// blocks gives way to the thread that runs.
bool position_find(DebugSession *session, uint64_t time, GridThread focus, Follow follow,
                   Position *position, GError **error);

// Goes to that position. The reason for the stop is STOP_ARRIVED.
bool position_go(DebugSession *session, uint64_t time, GridThread focus, GError **error);

// Adds a paragraph to what the present stop says.
void position_note(DebugSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Like debug_queries_new, for a position that the caller keeps.
DebugQueries *position_queries(DebugSession *session, const Position *position);

// What queries.h is built on. It takes ownership of an array of the queries in
// docs/debug-protocol.md, and returns an array of their replies, which the caller owns.
json_t *debug_query_json(DebugSession *session, const Position *position, json_t *queries,
                         GError **error);

// "thread (3,0,0) of block (1,0,0)", for a thread of the position's grid. The session owns it.
const char *position_name_thread(DebugSession *session, const Position *position,
                                 GridThread thread);
