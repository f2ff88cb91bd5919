#include "checks/warp/run_limit.h"

#include <stdatomic.h>
#include <unistd.h>

#include "checks/report/describe.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "wire/report.h"

// Code with no line of the student's is given this many more `ran` events to come to one.
enum { MAX_EVENTS_WITHOUT_PLACE = 10000 };

static struct {
    atomic_bool is_in_kernel;
    atomic_bool is_interrupted;
    uint32_t events_without_place;
    uint64_t instructions_left;
    bool is_spent;
} run_limit;

static void on_ran(Listener *self G_GNUC_UNUSED, const Warp *warp, const Instruction *first,
                   const Instruction *end, LaneMask lanes) {
    // A function that has just returned no longer knows its caller.
    const SourcePlace place =
        first < end && warp->frame->lanes ? frame_place(warp->frame, end - 1) : (SourcePlace){0};
    if (!place.file && ++run_limit.events_without_place < MAX_EVENTS_WITHOUT_PLACE)
        return;
    const Grid *grid = warp->block->grid;
    g_autofree char *kernel = wire_demangle(grid->kernel->function->ptx->name);
    g_autofree char *thread = describe_thread(warp, lanes_first(lanes));
    wire_report_running(kernel, thread, (WirePlace){place.file, place.line, 0}, grid->blocks_done,
                        dim3_volume(grid->shape.grid));
    _exit(EXIT_FAILURE);
}

static void count_instructions(Listener *self G_GNUC_UNUSED, const Warp *warp G_GNUC_UNUSED,
                               const Instruction *first, const Instruction *end,
                               LaneMask lanes G_GNUC_UNUSED) {
    const uint64_t count = (uint64_t)(end - first);
    if (count <= run_limit.instructions_left) {
        run_limit.instructions_left -= count;
    } else if (!run_limit.is_spent) {
        run_limit.is_spent = true;
        wire_report_instruction_limit();
        run_limit_interrupt();
    }
}

void run_limit_set_instructions(uint64_t most) {
    static Listener listener = {.ran = count_instructions};
    run_limit.instructions_left = most;
    listener_register(&listener);
}

void run_limit_note_grid(Listener *self G_GNUC_UNUSED, Grid *grid G_GNUC_UNUSED) {
    run_limit.is_in_kernel = true;
}

void run_limit_note_return(Listener *self G_GNUC_UNUSED, const ApiFailure *failure G_GNUC_UNUSED) {
    run_limit.is_in_kernel = false;
    if (run_limit.is_interrupted)
        _exit(EXIT_FAILURE);
}

// The listener is added only here, since a `ran` callback slows the whole run.
bool run_limit_interrupt(void) {
    static Listener listener = {.ran = on_ran};
    if (!run_limit.is_in_kernel || atomic_exchange(&run_limit.is_interrupted, true))
        return false;
    Listener **slot = main_worker.ran_listeners;
    while (*slot)
        slot++;
    __atomic_store_n(slot, &listener, __ATOMIC_RELAXED);
    return true;
}
