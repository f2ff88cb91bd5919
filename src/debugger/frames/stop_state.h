// The state of the stopped device, which queries read. Each warp's `paths` say where all its lanes
// are, each before the instruction `next`. A frame's callers are at their `call`.
#pragma once

#include <jansson.h>

#include "sim/core/block.h"

// One instruction's access to global or shared memory, by generic addresses.
typedef struct {
    uint64_t addresses[WARP_SIZE];
    LaneMask lanes;
    LaneMask out_of_bounds; // a subset of `lanes`
    uint32_t size;
    AccessKind kind;
} RecordedAccess;

enum { MOST_LINE_ACCESSES = 8 };

// The accesses of one warp on one visit to a line, in order; if there are too many, the latest.
typedef struct {
    RecordedAccess items[MOST_LINE_ACCESSES];
    uint32_t count;
    SourcePlace place;
} LineAccesses;

// What the debugger knows of a warp, beyond the simulator's Warp.
typedef struct {
    bool has_begun;      // it has come to a line of the kernel's body
    LaneMask running;    // the lanes that go on next; 0 if none can
    LineAccesses before; // of the line before the one that it is on
    LineAccesses so_far; // of this line
} StoppedWarp;

// Rows that a copy, a fill or a library routine has read or written.
typedef struct {
    uint64_t address;
    uint64_t width;
    uint64_t pitch;
    uint64_t height;
    AccessKind kind;
} MemoryRange;

typedef struct {
    // In a kernel; otherwise `block` is NULL.
    const Block *block;
    uint32_t thread;          // the focused one's rank in the block. It may have finished
    const StoppedWarp *warps; // one for each of the block's
    const LineAccesses *line; // of the focused thread's warp on its line, with those still to come

    // On the host: what has been copied or computed since the previous stop.
    const MemoryRange *ranges;
    size_t range_count;

    // What host code calls its allocations, freed ones too: [{"address": 70368744177664,
    // "name": "d_matrix", "element": "int"}]. Either string may be missing.
    const json_t *allocations;
} StopState;
