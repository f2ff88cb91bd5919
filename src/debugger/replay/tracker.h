// Numbers the instants of a run, and keeps track of the line that each thread is on. The simulator
// is deterministic, so a replay comes to the same instants under the same numbers.
#pragma once

#include "debugger/frames/stop_state.h"

typedef uint64_t Instant;
#define NEVER UINT64_MAX

// How far a warp has come in its block: the barriers passed, and the lines begun since the last.
typedef struct {
    uint64_t barriers;
    uint64_t lines;
} Pace;

static inline int pace_compare(Pace a, Pace b) {
    if (a.barriers != b.barriers)
        return a.barriers < b.barriers ? -1 : 1;
    return (a.lines > b.lines) - (a.lines < b.lines);
}

typedef struct {
    Pace pace;
    uint64_t steps;
    LaneMask begun; // the lanes that have come to a line
    Trail trails[2];
    uint8_t present;     // which of the two is of this line
    uint64_t touched_at; // `steps`, at its last access

    // Of the last instruction, so that a run of like ones costs one comparison each.
    const Frame *frame;
    LaneMask lanes;
    uint32_t key;
    uint32_t inlined;
    uint32_t level;

    GArray *keys; // for each level of calls, the key of the line that each lane is on
} WarpTrack;

typedef struct {
    Block *block;
    Instant interval; // that of the first round after its start or its last barrier
    WarpTrack warps[];
} BlockTrack;

// An instant: on the host, before a block's round, or before lanes run an instruction.
typedef struct {
    Instant instant;
    BlockTrack *block; // NULL on the host
    Warp *warp;        // NULL before a round, and likewise the rest
    WarpTrack *track;
    const Path *path;
    LaneMask entering; // the lanes for which it begins a line
    LaneMask opening;  // those for which that is the first of a call
} Step;

typedef struct {
    Instant *clock;   // where the count of instants is kept
    Instant alarm;    // `stepped` hears of the steps from this one on
    bool hears_lines; // and before then of those that begin a line
    void (*stepped)(const Step *step);
    void (*touched)(const Warp *warp, const Touch *touch); // may be NULL
} TrackerUser;

// Its user may change this at any time.
extern TrackerUser tracker;

void tracker_attach(void);

// Adds an instant on the host.
void tracker_step_on_host(void);

// The block, if it has started and not ended.
BlockTrack *tracker_block(uint64_t grid, Dim3 index);

// Whether the path's next instruction will begin a line for the lane.
bool tracker_would_enter(const WarpTrack *track, const Path *path, uint32_t lane);
