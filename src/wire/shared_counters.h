// The counters of calls, findings and sites. They lie in memory that a fork shares, so that the
// numbers of sites and findings stay unique among a program's processes, and its calls are counted
// once.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { SITE_SLOTS = 1 << 16 };

typedef struct {
    _Atomic uint64_t calls;
    _Atomic uint64_t late_failures;
    _Atomic uint32_t findings;
    _Atomic uint64_t sites[SITE_SLOTS]; // an open hash set of backtraces; 0 is a free slot
    atomic_bool sent[SITE_SLOTS];
} SharedCounters;

// Set as the library is loaded.
extern __attribute__((visibility("hidden"))) SharedCounters *shared_counters;
