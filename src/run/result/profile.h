// What the simulator counted in a run, by kernel and source line. A profile belongs to its result.
#pragma once

#include <jansson.h>

#include "run/result/result.h"
#include "wire/counts.h"

typedef struct {
    Place place; // none for code that has no line of the user's
    Counts counts;
} LineCounts;

typedef struct {
    const char *name;
    uint64_t launches; // by the host and by kernels
    Counts total;
    GArray *lines; // of LineCounts, by file and line
} KernelCounts;

// It is empty unless the run was `counting`, on the simulator, and the program exited.
struct Profile {
    Counts total;
    GPtrArray *kernels; // of KernelCounts, in the order of their first launches
    size_t line_count;
};

Profile *profile_new(void);
void profile_free(Profile *profile);

// Each reads an event from the wire. A line belongs to the latest kernel.
void profile_read_kernel(Profile *profile, const char *name, const json_t *event);
void profile_read_line(Profile *profile, Place place, const json_t *event);

// The caller owns what these return.
json_t *counts_to_json(const Counts *counts);
json_t *profile_to_json(const Profile *profile);
