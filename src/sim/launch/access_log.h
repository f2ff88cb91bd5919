// The access log of a block that has run speculatively: its global accesses and its barriers, kept
// until its turn comes. The worker that ran the block owns all that the log points to.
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

// Validates the log and applies it on the main worker. Returns false, and does nothing, if the
// block was aborted or has read bytes that have been written since. `commit_block` is an idle block
// of the grid, and `written` has a ByteSet for each region that the grid's logs have written to.
bool access_log_commit(const AccessLog *log, Block *commit_block, GHashTable *written);
