// Sends what the time model says to the tool.
#pragma once

#include "wire/timing.h"

// Events hold whole numbers, so every figure is sent in thousandths.
enum { WIRE_TIMING_SCALE = 1000 };

void wire_report_task(const TimelineEntry *entry);
void wire_report_omitted_tasks(uint64_t count);

// All the launches of a kernel, and the estimate of the longest.
void wire_report_kernel_time(const char *kernel, uint64_t launches, double nanoseconds,
                             const KernelEstimate *longest);
