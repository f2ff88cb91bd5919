#include "sim/core/grid.h"

#include "sim/base/h100.h"
#include "sim/core/block.h"
#include "sim/core/device.h"

Grid *grid_new(Kernel *kernel, Shape shape, SourcePlace launched) {
    if (kernel->function->ptx->uses_clusters)
        device_unsupported(launched, "thread block clusters");
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){
        .kernel = kernel,
        .shape = shape,
        .parameters = {.address = PARAMETER_WINDOW,
                       .size = kernel->parameters_size,
                       .kind = REGION_INTERNAL,
                       .data = g_malloc0(
                           round_up(kernel->parameters_size + 1, H100_ALLOCATION_GRANULE))},
        .launched = launched,
        .host_site = launched.site,
    };
    return grid;
}

void grid_free(Grid *grid) {
    g_queue_clear_full(&grid->children, (GDestroyNotify)grid_free);
    g_queue_clear_full(&grid->tail_launches, (GDestroyNotify)grid_free);
    g_clear_pointer(&grid->unlaunched, g_hash_table_unref);
    if (grid->workspace)
        memory_free(grid->workspace, (SourcePlace){0});
    g_free(grid->parameters.data);
    g_free(grid);
}

// Without the time model, reading the clock moves it on, so that a wait for a while still ends.
ClockReading grid_clock(const Warp *warp, uint32_t sleep) {
    enum { READING_NANOSECONDS = 100 };
    worker_require_main();
    if (warp->block->grid->clock)
        return warp->block->grid->clock(warp, sleep);
    device.nanoseconds += sleep + READING_NANOSECONDS;
    return (ClockReading){device.nanoseconds * H100_CLOCK_MHZ / 1000, device.nanoseconds};
}
