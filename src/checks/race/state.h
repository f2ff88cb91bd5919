// What the parts of the race check share: race.c records the accesses of threads, conflicts.c looks
// for what they race with, and bulk.c has the accesses of copies and libraries.
#pragma once

#include "checks/race/report.h"
#include "checks/race/shadow.h"
#include "checks/report/check.h"

typedef struct {
    Check check;
    Ordering *order;
    Sites sites;
    bool is_reversed; // it is the check of reversed.c
} RaceCheck;

// Makes one, and registers its order with this thread's worker. The caller registers the check.
RaceCheck *race_check_create(void);

static inline ShadowMemory *shadow_of(const RaceCheck *check, Region *region) {
    const Listener *self = &check->check.listener;
    if (!shadow_get(self, &region->shadows) && region->kind != REGION_INTERNAL)
        shadow_set(self, &region->shadows, shadow_new(region));
    return shadow_get(self, &region->shadows);
}

// An access that the shadow memory has recorded as `kind`.
RaceAccess race_access_of(const RaceCheck *check, Epoch epoch, ShadowKind kind);

// Looks for an earlier copy in another stream that a warp's access races with.
void bulk_check_access(RaceCheck *check, const ShadowMemory *shadow, const Access *access);

void bulk_on_transfer(Listener *self, const Transfer *transfer);
