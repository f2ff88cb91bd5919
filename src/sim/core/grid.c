#include "sim/core/grid.h"

#include "sim/base/h100.h"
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
