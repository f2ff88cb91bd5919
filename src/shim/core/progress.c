#include "shim/core/progress.h"

#include "sim/core/block.h"
#include "wire/report.h"

enum { MICROSECONDS_BETWEEN_REPORTS = 250000 };

typedef struct {
    Listener listener;
    gint64 last_report;
} ProgressReporter;

static void on_block_running(Listener *self, Block *block) {
    ProgressReporter *progress = (ProgressReporter *)self;
    const gint64 now = g_get_monotonic_time();
    if (now - progress->last_report < MICROSECONDS_BETWEEN_REPORTS)
        return;
    progress->last_report = now;
    const Grid *grid = block->grid;
    g_autofree char *kernel = wire_demangle(grid->kernel->function->ptx->name);
    wire_report_progress(kernel, grid->serial,
                         (uint32_t)(100 * grid->blocks_done / dim3_volume(grid->shape.grid)));
}

Listener *progress_listener_new(void) {
    ProgressReporter *progress = g_new(ProgressReporter, 1);
    *progress = (ProgressReporter){{.block_running = on_block_running}, g_get_monotonic_time()};
    return &progress->listener;
}
