#include "checks/race/reversed.h"

#include <setjmp.h>
#include <string.h>

#include "checks/flow/calls.h"
#include "sim/core/device.h"
#include "sim/launch/grid_run.h"

// A kernel is run again only at its first launch, and only if that is cheap. In the opposite order
// a thread may wait for longer, or for ever, so the second run is cut short.
enum {
    MAX_COPIED_BYTES = 64 << 20,
    MAX_INSTRUCTIONS = 20 * 1000 * 1000,
    ALLOWED_SLOWDOWN = 4,
    SPARE_INSTRUCTIONS = 1000 * 1000,
};

// What is put in a region's place for the second run.
typedef struct {
    Region *region;
    uint8_t *data;
    uint32_t unsubscribed;
    Shadows shadows;
} RegionCopy;

// The only listener of the second run besides its own race check.
typedef struct {
    Listener listener;
    uint64_t instructions_left;
    jmp_buf abort_point;
} RunLimiter;

typedef struct {
    Listener listener;
    const RaceCheck *check;
    GHashTable *kernels; // the set of those that have been launched
    const Grid *grid;    // that `copies` were taken for; or NULL
    GArray *copies;      // of RegionCopy

    WorkerContext worker; // of the second runs
    RunLimiter limiter;
} ReversedRuns;

// The first run

// Allocating and launching change more than the contents of memory.
static bool cannot_be_repeated(const Function *function, const PtxInstruction *instruction) {
    PtxCall call;
    return call_read(function, instruction, &call) && !call.callee &&
           g_strcmp0(call.name, "vprintf") != 0 && g_strcmp0(call.name, "__assertfail") != 0;
}

static void region_copy_clear(void *data) {
    g_free(((RegionCopy *)data)->data);
}

static bool copy_memory(ReversedRuns *runs) {
    g_autoptr(GPtrArray) regions = memory_live_regions();
    uint64_t bytes = 0;
    for (guint i = 0; i < regions->len; i++)
        bytes += ((const Region *)regions->pdata[i])->size;
    for (guint i = 0; i < regions->len && bytes <= MAX_COPIED_BYTES; i++) {
        Region *region = regions->pdata[i];
        const RegionCopy copy = {region, .data = g_malloc0(region_backing_size(region))};
        memcpy(copy.data, region->data, region->size);
        g_array_append_val(runs->copies, copy);
    }
    return bytes <= MAX_COPIED_BYTES;
}

static void on_grid_started(Listener *self, Grid *grid) {
    ReversedRuns *runs = (ReversedRuns *)self;
    const GridOrder *order = shadow_get(&runs->check->order->listener, &grid->shadows);
    Function *kernel = grid->kernel->function;
    if (order->is_simple || order->parent || !g_hash_table_add(runs->kernels, kernel) ||
        may_reach(kernel, cannot_be_repeated))
        return;
    // Decoding makes a function's variables, and lets the other checks add their probes.
    g_autoptr(GPtrArray) functions = reachable_functions(kernel);
    for (guint i = 0; i < functions->len; i++)
        code_of(functions->pdata[i]);
    runs->grid = copy_memory(runs) ? grid : NULL;
}

// The second run

static void on_ran(Listener *self, const Warp *warp G_GNUC_UNUSED, const Instruction *first,
                   const Instruction *end, LaneMask lanes G_GNUC_UNUSED) {
    RunLimiter *limiter = (RunLimiter *)self;
    limiter->instructions_left -= MIN(limiter->instructions_left, (uint64_t)(end - first));
    if (limiter->instructions_left == 0)
        device.fault = FAULT_HANG;
}

static void on_unsupported(Listener *self, const char *what G_GNUC_UNUSED,
                           SourcePlace place G_GNUC_UNUSED) {
    longjmp(((RunLimiter *)self)->abort_point, 1);
}

static void swap_memory(const ReversedRuns *runs) {
    for (guint i = 0; i < runs->copies->len; i++) {
        RegionCopy *copy = &g_array_index(runs->copies, RegionCopy, i);
        Region *region = copy->region;
        const RegionCopy own = {region, region->data, region->unsubscribed, region->shadows};
        region->data = copy->data;
        region->unsubscribed = copy->unsubscribed;
        region->shadows = copy->shadows;
        *copy = own;
    }
}

static void enter_worker(ReversedRuns *runs) {
    worker = &runs->worker;
    if (worker->listeners[0])
        return;
    worker_init();
    RaceCheck *check = race_check_create();
    check->check.findings = runs->check->check.findings;
    check->is_reversed = true;
    listener_register(&check->check.listener);
    runs->limiter.listener = (Listener){.ran = on_ran, .unsupported = on_unsupported};
    listener_register(&runs->limiter.listener);
}

static void run_until_unsupported(ReversedRuns *runs, Grid *grid) {
    if (setjmp(runs->limiter.abort_point) == 0)
        grid_run(grid);
}

static void run_reversed(ReversedRuns *runs, const Grid *first) {
    // It is not cooperative, since it has its workspace already.
    Grid grid = {first->kernel,   first->shape,     first->parameters,
                 first->launched, first->host_site, .workspace = first->workspace};
    grid.parameters.shadows = (Shadows){0};
    grid.parameters.unsubscribed = 0;
    const Device saved = device;
    device.grids_started = first->serial - 1;
    device.threads = 1;
    device.reversed = device.muted = true;
    runs->limiter.instructions_left = ALLOWED_SLOWDOWN * first->instructions + SPARE_INSTRUCTIONS;

    swap_memory(runs);
    enter_worker(runs);
    run_until_unsupported(runs, &grid);
    NOTIFY(region_ending, &grid.parameters);
    for (guint i = 0; i < runs->copies->len; i++)
        NOTIFY(region_ending, g_array_index(runs->copies, RegionCopy, i).region);
    worker = &main_worker;
    swap_memory(runs);
    device = saved;
}

static void on_grid_ended(Listener *self, Grid *grid) {
    ReversedRuns *runs = (ReversedRuns *)self;
    if (grid != runs->grid)
        return;
    const bool is_replay = !(worker->access_bits & runs->check->check.listener.access_bit);
    if (runs->check->order->synchronised && !device.fault && !is_replay &&
        grid->instructions <= MAX_INSTRUCTIONS)
        run_reversed(runs, grid);
    g_array_set_size(runs->copies, 0);
    runs->grid = NULL;
}

void reversed_runs_attach(const RaceCheck *check) {
    ReversedRuns *runs = g_aligned_alloc0(1, sizeof *runs, _Alignof(ReversedRuns));
    runs->listener = (Listener){.grid_started = on_grid_started, .grid_ended = on_grid_ended};
    runs->check = check;
    runs->kernels = g_hash_table_new(NULL, NULL);
    runs->copies = g_array_new(FALSE, FALSE, sizeof(RegionCopy));
    g_array_set_clear_func(runs->copies, region_copy_clear);
    listener_register(&runs->listener);
}
