// All the processes that descend from this one, which must be their subreaper.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    uint32_t processes;
    uint64_t memory_bytes; // resident or swapped out, and no file's
    uint32_t threads;
    bool awake;          // some thread is running, or is kept from it by the machine
    double core_seconds; // used so far, by the dead too
} Census;

// Stops counting soon after `enough` processes.
Census family_census(uint32_t enough);

// Of one process alone.
Census family_census_of(pid_t member);

// Kills and reaps them all.
void family_end(void);
