// What a rehearsed block did that reaches outside it, kept until its turn comes. The processor that
// rehearsed it owns all that a script points to.
#pragma once

#include "sim/core/frame.h"

typedef enum { LOG_ACCESS, LOG_BARRIER, LOG_WARP_SYNC } LogEntryKind;

// An event, with as much of its warp as a listener needs.
typedef struct LogEntry LogEntry;
struct LogEntry {
    const LogEntry *next;
    uint8_t kind; // a LogEntryKind
    uint8_t warp;
    LaneMask alive;
    Frame *frame; // without its registers
    const Instruction *instruction;
    union {
        uint32_t number; // of a barrier
        LaneMask lanes;  // that are synchronised
        const AccessPattern *pattern;
    };
    Region *region;
    uint64_t start;
    const uint8_t *stored;
};

typedef struct {
    const LogEntry *entries;
    uint64_t rank;
    uint64_t instructions;
    uint64_t accesses;
    bool complete;
} AccessLog;

// Performs the script on the main processor, or returns false and does nothing if it is out of
// date. `commit_block` is an idle block of the grid, and `written` has a ByteSet for each region
// that the grid's scripts have written to.
bool access_log_commit(const AccessLog *log, Block *commit_block, GHashTable *written);
