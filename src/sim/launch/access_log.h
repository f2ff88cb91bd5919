// What a rehearsed block did that reaches outside it, kept until its turn comes. The processor that
// rehearsed it owns all that a script points to.
#pragma once

#include "sim/core/frame.h"

typedef enum { CUE_ACCESS, CUE_BARRIER, CUE_WARP_SYNC } CueKind;

// An event, with as much of its warp as a listener needs.
typedef struct Cue Cue;
struct Cue {
    const Cue *next;
    uint8_t kind; // a CueKind
    uint8_t warp;
    LaneMask alive;
    Frame *frame; // without its registers
    const Instruction *instruction;
    union {
        uint32_t number; // of a barrier
        LaneMask lanes;  // that are synchronised
        const Spread *spread;
    };
    Region *region;
    uint64_t start;
    const uint8_t *stored;
};

typedef struct {
    const Cue *cues;
    uint64_t rank;
    uint64_t instructions;
    uint64_t accesses;
    bool complete;
} Script;

// Performs the script on the main processor, or returns false and does nothing if it is out of
// date. `understudy` is an idle block of the grid, and `written` has a ByteSet for each region that
// the grid's scripts have written to.
bool script_perform(const Script *script, Block *understudy, GHashTable *written);
