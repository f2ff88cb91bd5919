// Builds stop conditions, and searches the history for the nearest time at which one matches.
// A stop condition is a JSON object; docs/debug-protocol.md lists its fields.
#pragma once

#include "debugger/session/state.h"

// A hit has the tag of the stop condition that matched. Tags from 1 on are the numbers of the
// user's points.
enum { TAG_NONE = -1, TAG_GOAL = -2, TAG_ELSEWHERE = -3 };

typedef struct {
    int tag;
    uint64_t time;
    GridThread thread;
    const char *condition_error; // why the user's condition could not be evaluated; or NULL

    // Of an access.
    uint64_t address;
    bool writes;
    const char *api; // of a copy or a library; otherwise NULL
    Place place;
} SearchHit;

// A new stop condition. Its tag is TAG_ELSEWHERE for the event of that name, or else TAG_GOAL.
json_t *stop_condition_new(const DebugSession *session, StopEvent event, ThreadScope scope,
                           GridThread who);
void stop_condition_set_scope(const DebugSession *session, json_t *stop_condition,
                              ThreadScope scope, GridThread who);

// These narrow a stop condition to a line or to some memory, and return it.
json_t *stop_condition_at(json_t *stop_condition, const char *path, uint32_t line);
json_t *stop_condition_on(json_t *stop_condition, uint64_t address, uint64_t size, PointKind kind);

// The times from `from` up to, but not including, `until`. At `skipped` only an access by a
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

// Takes ownership of one stop condition, or an array. The hit's tag is TAG_NONE if none matches.
bool search(DebugSession *session, json_t *stop_conditions, TimeRange range, SearchHit *hit,
            GError **error);

// When the device's work at `time` ends: at the next host event, or else with the history.
uint64_t end_of_work(const DebugSession *session, uint64_t time);
