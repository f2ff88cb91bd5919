// Numbers the steps of a run, and keeps track of the line that each thread is on. A step's number
// is its time. The simulator is deterministic, so a replay reaches each step at the same time.
#pragma once

#include "debugger/frames/stop_state.h"

typedef uint64_t ReplayTime;
#define NEVER UINT64_MAX

// How far a warp has come in its block: the barriers passed, and the lines begun since the last.
typedef struct {
    uint64_t barriers;
    uint64_t lines;
} WarpProgress;

static inline int progress_compare(WarpProgress a, WarpProgress b) {
    if (a.barriers != b.barriers)
        return a.barriers < b.barriers ? -1 : 1;
    return (a.lines > b.lines) - (a.lines < b.lines);
}

typedef struct {
    WarpProgress progress;
    uint64_t steps;
    LaneMask begun; // the lanes that have come to a line
    LineAccesses line_accesses[2];
    uint8_t current;      // which of the two is of this line
    uint64_t accessed_at; // `steps`, at its last access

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
    ReplayTime interval; // that of the first round after its start or its last barrier
    WarpTrack warps[];
} BlockTrack;

// One step of the run: on the host, before a block's round, or before lanes run an instruction.
typedef struct {
    ReplayTime time;
    BlockTrack *block; // NULL on the host
    Warp *warp;        // NULL before a round, and likewise the rest
    WarpTrack *track;
    const Path *path;
    LaneMask entering; // the lanes for which it begins a line
    LaneMask opening;  // those for which that is the first of a call
} ReplayStep;

typedef struct {
    ReplayTime *clock;      // where the count of steps is kept
    ReplayTime notify_from; // `stepped` is called for every step from this time on
    bool notify_lines;      // and before then, for each step that begins a line
    void (*stepped)(const ReplayStep *step);
    void (*accessed)(const Warp *warp, const RecordedAccess *access); // may be NULL
} TrackerClient;

// The recorder or the worker may change this at any time.
extern TrackerClient tracker;

void tracker_attach(void);

// Adds a step on the host.
void tracker_step_on_host(void);

// The block, if it has started and not ended.
BlockTrack *tracker_block(uint64_t grid, Dim3 index);

// Whether the path's next instruction will begin a line for the lane.
bool tracker_would_enter(const WarpTrack *track, const Path *path, uint32_t lane);
