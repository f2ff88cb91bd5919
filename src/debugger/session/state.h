// The session's private state, which the files of this folder share.
#pragma once

#include "debugger/session/timeline.h"

// Where some lanes are in a kernel.
typedef struct {
    GridThread thread; // in grid 0 if there are none
    const char *path;  // as the PTX has it
    uint32_t line;
    const char *function;
    uint32_t level;           // the depth of calls
    uint64_t barriers, lines; // how far the warp has come
    bool awaits_turn;         // they wait for their turn to begin that line
} LanesLocation;

// A time in the history, with a focused thread.
typedef struct {
    Stop stop;
    GridThread focus;
    LanesLocation followed; // of the lanes that a step would follow
    bool has_focus;         // the focused thread has begun, and not finished
    uint64_t interval;      // the time from which its block is replayed in lockstep; or NEVER
} Position;

struct DebugSession {
    RunRequest *request;
    RunResult *run;
    Channel *channel;
    Timeline *timeline; // NULL with no history
    GCancellable *cancellable;
    GHashTable *sources; // a file's name to its text
    json_t *code;        // the reply to REQUEST_CODE, once it is needed

    Position position;
    bool has_moved;
    const Finding *race;       // the last that was gone to
    bool is_at_earlier_access; // its earlier access

    GPtrArray *points;
    unsigned points_made;
};

// A formatted string that lasts as long as the session.
const char *session_format(const DebugSession *session, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

// The name of a file that the PTX names.
const char *name_of_path(const DebugSession *session, const char *path);
