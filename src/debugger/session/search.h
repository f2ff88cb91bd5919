// Sets traps, and has the history searched for the nearest that springs.
#pragma once

#include "debugger/session/state.h"

// A trap's tag says which has sprung. Those from 1 on are the numbers of the user's points.
enum { TAG_NONE = -1, TAG_GOAL = -2, TAG_ELSEWHERE = -3 };

typedef struct {
    int tag;
    uint64_t time;
    GridThread thread;
    const char *condition_error; // about a condition; or NULL

    // Of an access.
    uint64_t address;
    bool writes;
    const char *api; // of a copy or a library; otherwise NULL
    Place place;
} SearchHit;

// A new trap, with the tag TAG_GOAL or, for its own event, TAG_ELSEWHERE.
json_t *stop_condition_new(const DebugSession *session, TrapEvent event, Company scope,
                           GridThread who);
void stop_condition_set_scope(const DebugSession *session, json_t *stop_condition, Company scope,
                              GridThread who);

// These return the trap.
json_t *stop_condition_at(json_t *stop_condition, const char *path, uint32_t line);
json_t *stop_condition_on(json_t *stop_condition, uint64_t address, uint64_t size, PointKind kind);

// The moments from `from` up to, but not including, `until`. At `skipped` only an access by a
// kernel counts, since that is still to happen when the session stands there.
typedef struct {
    uint64_t from;
    uint64_t until;
    Direction direction;
    uint64_t skipped;
} TimeRange;

static inline TimeRange time_range(uint64_t from, uint64_t until, Direction direction) {
    return (TimeRange){from, until, direction, NEVER};
}

// Takes over the traps: one, or an array. The tag is TAG_NONE if none springs.
bool search(DebugSession *session, json_t *stop_conditions, TimeRange range, SearchHit *hit,
            GError **error);

// Where the work at a moment ends: at the host's next, or with the history.
uint64_t end_of_work(const DebugSession *session, uint64_t time);
