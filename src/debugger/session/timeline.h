// The index of a history: where the host's calls, the grids and the findings lie in it.
#pragma once

#include "debugger/session/channel.h"

#define NEVER UINT64_MAX

// A thread of the run. Grid 0 is the host.
typedef struct {
    uint64_t grid;
    uint32_t block[3];
    uint32_t rank; // in its block
} GridThread;

json_t *thread_to_json(GridThread thread);
GridThread thread_from_json(const json_t *object);
void triple_from_json(const json_t *array, uint32_t triple[static 3]);
Place site_from_json(const RunResult *run, const json_t *object); // its "site"
bool same_block(GridThread a, GridThread b);

// A time at which no kernel is running.
typedef struct {
    uint64_t time;
    const Call *call;   // the one that has just returned; NULL between pieces of queued work
    uint64_t calls;     // how many have returned
    uint64_t submitted; // pieces of work, by then

    // The last copy or routine to have run since the host event before.
    const char *api; // or NULL
    Place place;
} HostEvent;

// When, and in which thread, the simulator made a finding.
typedef struct {
    uint32_t number;
    uint64_t time;  // NEVER outside the history
    uint64_t calls; // how many had returned
    GridThread thread;

    bool is_race; // the rest describes its earlier access
    GridThread earlier;
    bool earlier_writes;
    uint64_t address;
} TimelineFinding;

typedef struct {
    uint64_t end;     // one past the last time
    bool is_full;     // the run went on beyond it
    GArray *host;     // of HostEvent, in order
    GArray *grids;    // of GridEntry, likewise
    GArray *findings; // of TimelineFinding
} Timeline;

// The timeline points into the run.
Timeline *timeline_new(const json_t *catalogue, RunResult *run);
void timeline_free(Timeline *timeline);

// Each returns NULL if there is none.
const HostEvent *timeline_host_at(const Timeline *timeline, uint64_t time);
const HostEvent *timeline_host_after(const Timeline *timeline, uint64_t time, Direction direction);
const GridEntry *timeline_grid(const Timeline *timeline, uint64_t number);
const TimelineFinding *timeline_finding(const Timeline *timeline, const Finding *finding);

// The first host event at which the call of this index has returned.
const HostEvent *timeline_call(const Timeline *timeline, size_t index);
