#include "checks/warp/overtime.h"

#include <stdatomic.h>
#include <unistd.h>

#include "checks/report/describe.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "wire/report.h"

// Code with no line of the student's is given this many more stretches to come to one.
enum { PATIENCE = 10000 };

static struct {
    atomic_bool is_in_kernel;
    atomic_bool is_interrupted;
    uint32_t stretches;
    uint64_t instructions_left;
    bool is_spent;
} overtime;

static void on_ran(Listener *self G_GNUC_UNUSED, const Warp *warp, const Instruction *first,
                   const Instruction *end, LaneMask lanes) {
    // A function that has just returned no longer knows its caller.
    const Place place =
        first < end && warp->frame->lanes ? frame_place(warp->frame, end - 1) : (Place){0};
    if (!place.file && ++overtime.stretches < PATIENCE)
        return;
    const Grid *grid = warp->block->grid;
    g_autofree char *kernel = wire_demangle(grid->kernel->function->ptx->name);
    g_autofree char *thread = describe_thread(warp, lanes_first(lanes));
    wire_report_running(kernel, thread, (WirePlace){place.file, place.line, 0}, grid->blocks_done,
                        dim3_volume(grid->shape.grid));
    _exit(EXIT_FAILURE);
}

static void spend(Listener *self G_GNUC_UNUSED, const Warp *warp G_GNUC_UNUSED,
                  const Instruction *first, const Instruction *end, LaneMask lanes G_GNUC_UNUSED) {
    const uint64_t count = (uint64_t)(end - first);
    if (count <= overtime.instructions_left) {
        overtime.instructions_left -= count;
    } else if (!overtime.is_spent) {
        overtime.is_spent = true;
        wire_report_spent();
        overtime_interrupt();
    }
}

void overtime_limit_instructions(uint64_t most) {
    static Listener listener = {.ran = spend};
    overtime.instructions_left = most;
    device_listen(&listener);
}

void overtime_note_grid(Listener *self G_GNUC_UNUSED, Grid *grid G_GNUC_UNUSED) {
    overtime.is_in_kernel = true;
}

void overtime_note_return(Listener *self G_GNUC_UNUSED, const Failure *failure G_GNUC_UNUSED) {
    overtime.is_in_kernel = false;
    if (overtime.is_interrupted)
        _exit(EXIT_FAILURE);
}

// Listening to every stretch from the start would slow every run.
bool overtime_interrupt(void) {
    static Listener listener = {.ran = on_ran};
    if (!overtime.is_in_kernel || atomic_exchange(&overtime.is_interrupted, true))
        return false;
    Listener **slot = main_processor.ran_listeners;
    while (*slot)
        slot++;
    __atomic_store_n(slot, &listener, __ATOMIC_RELAXED);
    return true;
}
