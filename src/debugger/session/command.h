// One thing for the session to do, as plain data that can be handed to another thread.
#pragma once

#include "debugger/session/session.h"

// A moment and a focus, to come back to.
typedef struct {
    uint64_t moment;
    bool in_kernel;
    uint32_t block[3], thread[3];
} Bookmark;

Bookmark bookmark_of(const Stop *stop);

// Each names the fields that it needs. Those from ERRAND_MOVE on go to another stop.
typedef enum {
    ERRAND_LOOK,      // nothing but a new snapshot
    ERRAND_PRINT,     // text
    ERRAND_FOLLOW,    // follow
    ERRAND_BREAK,     // text, condition
    ERRAND_WATCH,     // point_kind, text; and number, unless 0, for a point that it replaces
    ERRAND_CONDITION, // number, condition
    ERRAND_ENABLE,    // number
    ERRAND_DISABLE,   // number
    ERRAND_DELETE,    // number
    ERRAND_MOVE,      // move, direction
    ERRAND_RUN_TO,    // place, direction
    ERRAND_MOMENT,    // number
    ERRAND_CALL,      // number, the call's index
    ERRAND_GRID,      // number
    ERRAND_FINDING,   // number, the finding's index
    ERRAND_FLIP,
    ERRAND_WRITER, // text
    ERRAND_FOCUS,  // bookmark, but for its moment
    ERRAND_UNDO,   // bookmark
    ERRAND_GUIDE,  // bookmark
} ErrandKind;

// Its strings are interned.
typedef struct {
    ErrandKind kind;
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
} Errand;

static inline bool errand_moves(const Errand *errand) {
    return errand->kind >= ERRAND_MOVE;
}

// `remark` may be set to some prose on what came of it, which the caller frees.
bool errand_run(const Errand *errand, DebugSession *session, char **remark, GError **error);
