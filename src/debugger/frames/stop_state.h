// One moment of a run, as the inspectors are shown it. The device is at rest: each warp's `paths`
// say where all its lanes stand, each before the instruction `next`. A frame's callers stand at
// their `call`.
#pragma once

#include <jansson.h>

#include "sim/core/block.h"

// One instruction's access to global or shared memory, by generic addresses.
typedef struct {
    uint64_t addresses[WARP_SIZE];
    LaneMask lanes;
    LaneMask strays; // those of them that are out of bounds
    uint32_t size;
    AccessKind kind;
} Touch;

enum { MOST_TOUCHES = 8 };

// The accesses of one warp on one visit to a line, in order; of too many, the last.
typedef struct {
    Touch touches[MOST_TOUCHES];
    uint32_t count;
    SourcePlace place;
} Trail;

// What a scene adds to a Warp.
typedef struct {
    bool has_begun;   // it has come to a line of the kernel's body
    LaneMask running; // the lanes that go on next; 0 if none can
    Trail before;     // of the line before the one that it is on
    Trail so_far;     // of this line
} WarpScene;

// Rows that a copy, a fill or a library routine has read or written.
typedef struct {
    uint64_t address;
    uint64_t width;
    uint64_t pitch;
    uint64_t height;
    AccessKind kind;
} Sweep;

typedef struct {
    // In a kernel; otherwise `block` is NULL.
    const Block *block;
    uint32_t thread;        // the focused one's rank in the block. It may have finished
    const WarpScene *warps; // one for each of the block's
    const Trail *line;      // of the focused thread's warp on its line, with those still to come

    // On the host: what has been copied or computed since the moment before.
    const Sweep *sweeps;
    size_t sweep_count;

    // What host code calls its allocations, freed ones too: [{"address": 70368744177664,
    // "name": "d_matrix", "element": "int"}]. Either string may be missing.
    const json_t *allocations;
} Scene;
