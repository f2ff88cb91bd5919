// The time model's estimates for a run: a timeline of the device's work, and each kernel's total.
// They belong to their result.
#pragma once

#include <jansson.h>

#include "run/result/result.h"
#include "wire/timing.h"

typedef struct {
    const char *name;
    uint64_t launches; // by the host
    double nanoseconds;
    KernelEstimate longest; // of the launches
} KernelTime;

// It is empty unless the run was on the simulator, and was `counting` or could read a clock.
struct RunTimes {
    GArray *timeline;       // of TimelineEntry, in the order of issue
    uint64_t omitted_tasks; // left out of a very long run
    GArray *kernels;        // of KernelTime, in the order that they first ran; only if it exited
};

RunTimes *run_times_new(void);
void run_times_free(RunTimes *times);

// The strings of an event, which last as long as the result.
typedef struct {
    const char *name;
    const char *file;
    const char *instruction;
} TimesStrings;

// Each reads an event from the wire.
void run_times_read_task(RunTimes *times, TimesStrings strings, const json_t *event);
void run_times_read_kernel(RunTimes *times, TimesStrings strings, const json_t *event);

// The caller owns what these return.
json_t *estimate_to_json(const KernelEstimate *estimate);
json_t *run_times_to_json(const RunTimes *times);
