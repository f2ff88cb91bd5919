// All the processes that descend from this one, which must be their subreaper.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t processes;
    uint64_t memory_bytes; // resident or swapped out, and no file's
} Census;

// Stops counting soon after `enough` processes.
Census family_census(uint32_t enough);

// Kills and reaps them all.
void family_end(void);
