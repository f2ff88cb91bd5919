// One thing for the session to do, as plain data that can be handed to another thread.
#pragma once

#include "debugger/session/session.h"

// A time and a focus, to come back to.
typedef struct {
    uint64_t time;
    bool in_kernel;
    uint32_t block[3], thread[3];
} Bookmark;

Bookmark bookmark_of(const Stop *stop);

// The comments name the fields that each kind uses. Those from COMMAND_MOVE on go to another stop.
typedef enum {
    COMMAND_REFRESH,   // nothing but a new snapshot
    COMMAND_PRINT,     // text
    COMMAND_FOLLOW,    // follow
    COMMAND_BREAK,     // text, condition
    COMMAND_WATCH,     // point_kind, text; and number, unless 0, for a point that it replaces
    COMMAND_CONDITION, // number, condition
    COMMAND_ENABLE,    // number
    COMMAND_DISABLE,   // number
    COMMAND_DELETE,    // number
    COMMAND_MOVE,      // move, direction
    COMMAND_RUN_TO,    // place, direction
    COMMAND_TIME,      // number
    COMMAND_CALL,      // number, the call's index
    COMMAND_GRID,      // number
    COMMAND_FINDING,   // number, the finding's index
    COMMAND_FLIP,
    COMMAND_WRITER, // text
    COMMAND_FOCUS,  // bookmark, except for its time
    COMMAND_UNDO,   // bookmark
    COMMAND_GUIDE,  // bookmark
} DebugCommandKind;

// Its strings are interned.
typedef struct {
    DebugCommandKind kind;
    Move move;
    Direction direction;
    Follow follow;
    PointKind point_kind;
    uint64_t number;
    unsigned frame; // that `text` is meant in
    Place place;
    const char *text;
    const char *condition;
    Bookmark bookmark;
} DebugCommand;

static inline bool debug_command_moves(const DebugCommand *command) {
    return command->kind >= COMMAND_MOVE;
}

// `remark` may be set to a message for the user, which the caller frees.
bool debug_command_run(const DebugCommand *command, DebugSession *session, char **remark,
                       GError **error);
