// The listener that measures each launch, and gives it an estimate. It is no check: the program can
// see its results, in the clocks that it reads.
#pragma once

#include "sim/core/grid.h"
#include "timing/memory/residence.h"

typedef struct {
    // When the running task starts, in nanoseconds. It is asked only for a kernel that reads a
    // clock.
    double (*task_start)(void);
    // A grid has ended, whether the host or a kernel launched it.
    void (*estimated)(const Grid *grid, const KernelEstimate *estimate);
} MeterClient;

// Registers the one meter with the main worker. It measures nothing until it is turned on,
// which it does itself for a program that has a kernel which reads a clock.
void meter_attach(const Card *card, MeterClient client);
void meter_turn_on(void);
bool meter_is_on(void);

// Whether any kernel has read a clock.
bool meter_clock_was_read(void);

// Gives managed pages a new home, and returns the bytes of those that were elsewhere.
double meter_move_pages(Region *region, uint64_t offset, uint64_t size, PageHome home);
bool meter_has_pages_on_device(const Region *region);
