// One launch of a kernel, and the grids that its threads launch in turn.
#pragma once

#include "sim/core/hooks.h"
#include "sim/core/kernel.h"

typedef struct {
    uint64_t cycles;
    uint64_t nanoseconds;
} ClockReading;

struct Grid {
    Kernel *kernel;
    Shape shape;
    Region parameters;
    SourcePlace launched; // in host code, or in the parent kernel
    HostSite host_site;   // the host's launch of this grid, or of its first ancestor
    bool cooperative;
    uint64_t concurrent_parent; // the serial of a parent that it may run at the same time as; or 0
    Shadows shadows;

    // The time model may set these as the grid starts.
    ClockReading (*clock)(const Warp *warp, uint32_t sleep);
    uint64_t next_followed; // the position of the next block that may not run speculatively; or 0

    // While it runs.
    uint64_t serial;
    uint64_t instructions; // one for each that a warp has run
    uint64_t blocks_done;
    Region *workspace; // the counter behind grid.sync()
    GQueue children;   // of Grid
    GQueue tail_launches;
    uint64_t handles;       // streams and events that its threads have made
    bool waits_for_events;  // it has made one of those streams wait for one of those events
    GHashTable *unlaunched; // parameter buffer to the Grid that it is for
};

// The caller fills in the parameters, which start as zeros.
Grid *grid_new(Kernel *kernel, Shape shape, SourcePlace launched);
void grid_free(Grid *grid);

// The warp sleeps for some nanoseconds, or with 0 reads the clock.
ClockReading grid_clock(const Warp *warp, uint32_t sleep);
