// Protects the pages that the host shares with the device, so that host code faults on them. Its
// user must let only one thread at a time in.
#pragma once

#include "sim/core/memory.h"

enum { GUARD_PAGE = 4096 };

// The whole pages of one region. The ends of a registered range share theirs with other data.
typedef struct {
    Region *region;
    uintptr_t start;
    uintptr_t end;
    bool raised;     // some of the pages may be protected
    bool complete;   // all of them are
    uint32_t loans;  // system calls that are using the memory, which must stay accessible for them
    uint32_t stride; // how many pages to give up on at once
} Guard;

// Does nothing for a region that has no page of its own, or that the host may not write.
void guard_add(Region *region);
void guard_remove(const Region *region);

// The guard with a page among those bytes, or NULL.
Guard *guard_find(uintptr_t address, size_t size);

// Whether guard_find might find one. It may be called by any thread at any time.
bool guard_may_cover(uintptr_t address);

void guards_raise(void);
void guards_lower(void);

// For the pages that hold the bytes. Closing does nothing to a guard that is lowered or lent.
void guard_open(Guard *guard, uintptr_t address, size_t size);
void guard_close(const Guard *guard, uintptr_t address, size_t size);

// Opens the page until the guards are next raised, and with it more of those after it each time.
void guard_give_up(Guard *guard, uintptr_t address);
void guard_lower(Guard *guard);

// Roughly what all this has cost so far, in microseconds, by count and not by the clock.
uint64_t guards_cost(void);
