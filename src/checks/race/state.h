// What the two halves of the race check share: race.c has the accesses of threads, and bulk.c those
// of copies and libraries.
#pragma once

#include "checks/race/report.h"
#include "checks/race/shadow.h"
#include "checks/race/sites.h"
#include "checks/report/check.h"

enum { RECENT_LOADS = 4 };

typedef struct {
    uint64_t address; // of the lowest byte
    uint32_t span;
    uint16_t thread; // lane 0
    uint16_t site;
} RecentLoad;

typedef struct {
    Check check;
    Ordering *order;
    Sites sites;
    RecentLoad recent[RECENT_LOADS];
    uint32_t loads;
} RaceCheck;

static inline ShadowMemory *shadow_of(const RaceCheck *check, Region *region) {
    const Listener *self = &check->check.listener;
    if (!shadow_get(self, &region->shadows) && region->kind != REGION_INTERNAL)
        shadow_set(self, &region->shadows, shadow_new(region));
    return shadow_get(self, &region->shadows);
}

static inline RaceAccess race_access_of(const RaceCheck *check, Epoch epoch, ShadowKind kind) {
    const Segment *segment = order_segment(check->order, epoch.time);
    const AccessSite *site = sites_at(&check->sites, epoch.site);
    const SourcePlace place = site->place;
    const AccessKind change = site->strength == STRENGTH_ATOMIC ? ACCESS_ATOMIC : ACCESS_WRITE;
    return (RaceAccess){kind == SHADOW_READS ? ACCESS_READ : change,
                        place.file ? place : (SourcePlace){.site = segment->site}, segment->block,
                        .thread = epoch.thread};
}

// Looks for an earlier copy in another stream that a warp's access races with.
void bulk_check_access(RaceCheck *check, const ShadowMemory *shadow, const Access *access);

void bulk_on_transfer(Listener *self, const Transfer *transfer);
