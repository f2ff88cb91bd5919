// Measures and kills the processes that descend from this one, which must be their subreaper.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    uint32_t processes;
    uint64_t memory_bytes; // resident or swapped out, and not backed by a file
    uint32_t threads;
    bool awake;          // some thread is running, or is waiting for a core or the disk
    double core_seconds; // used so far, by processes that have ended too
} ProcessUsage;

// Stops counting soon after `enough` processes.
ProcessUsage process_tree_usage(uint32_t enough);

// Of one process alone.
ProcessUsage process_usage(pid_t pid);

// Kills and reaps them all.
void process_tree_kill(void);
