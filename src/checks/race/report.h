// Puts a race into words.
#pragma once

#include "checks/race/order.h"
#include "checks/report/findings.h"

// One of the two accesses: a thread's, or with no block the call's.
typedef struct {
    AccessKind kind;
    SourcePlace place;
    const BlockOrder *block;
    uint32_t thread;
    const char *api;
} RaceAccess;

typedef struct {
    Relation relation;
    Severity severity;
    const Region *region;
    uint64_t offset;
    const Warp *warp; // that of the later access, if it is a thread's
    RaceAccess earlier;
    RaceAccess later;
} Race;

void race_report(Findings *findings, const Race *race);
