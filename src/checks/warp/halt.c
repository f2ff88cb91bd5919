// Gives the line and the thread when a kernel stops itself: by an assertion, a trap, or running out
// of stack.
#include <inttypes.h>
#include <string.h>

#include "checks/report/check.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "wire/report.h"

// Code without line information is given the benefit of the doubt.
static bool is_in_cooperative_groups(const Warp *warp) {
    const Instruction *instruction = warp->instruction;
    bool has_lines = false;
    for (const Frame *frame = warp->frame; frame;
         instruction = frame->call, frame = frame->caller) {
        for (const PtxLocation *at = instruction->ptx->location; at; at = at->inlined_at) {
            const char *path = ptx_file_path(frame->function->unit->module, at);
            has_lines = true;
            if (path && strstr(path, "/cooperative_groups"))
                return true;
        }
    }
    return !has_lines;
}

// grid.sync() traps when the launch has given it no workspace.
static bool lacks_cooperative_launch(const Warp *warp) {
    const Grid *grid = warp->block->grid;
    return !grid->cooperative && grid->kernel->reads_grid_workspace &&
           is_in_cooperative_groups(warp);
}

static void report_trap(Findings *findings, const DeviceError *error, const char *thread) {
    CheckFinding finding = finding_for_device_error(FINDING_ASSERTION, error);
    if (!error->text && lacks_cooperative_launch(error->warp)) {
        finding.repair = "Launch the kernel with cudaLaunchCooperativeKernel, with no more blocks "
                         "than fit on the device at once. Or split it into two kernels at the "
                         "barrier.";
        findings_report(findings, &finding,
                        "%s waits for the whole grid, which needs a cooperative launch; after an "
                        "ordinary launch, grid.sync() stops the kernel",
                        thread);
    } else {
        findings_report(findings, &finding, "%s %s, which stops the kernel", thread,
                        error->text ? error->text : "traps");
    }
}

static void report_overflow(Findings *findings, const DeviceError *error, const char *thread) {
    CheckFinding finding = finding_for_device_error(FINDING_STACK_OVERFLOW, error);
    const Frame *frame = error->warp->frame;
    const Kernel *kernel = error->warp->block->grid->kernel;
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%s runs out of stack, %u calls deep", thread, frame->depth);
    if (kernel->function->machine_code) {
        g_autofree char *name = wire_demangle(frame->function->ptx->name);
        g_string_append_printf(message, ": it has %" PRIu64 " bytes, and %s takes %u",
                               MAX(device.stack_limit, kernel->local_size), name,
                               kernel_frame_size(kernel, frame->function));
        if (frame->caller)
            g_string_append(message, " for each call");
        if (frame->function->unit->module->is_debug)
            g_string_append(message, " in this -G build, whose frames are often larger than "
                                     "those of --optimize");
        finding.repair = "CUDA cannot size the stack for a kernel that may recurse. Check that the "
                         "recursion ends. Then make it a loop, or call "
                         "cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the launch, with "
                         "room for the deepest chain of calls and their local arrays.";
    }
    findings_report(findings, &finding, "%s", message->str);
}

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_ASSERT && error->kind != DEVICE_ERROR_TRAP &&
        error->kind != DEVICE_ERROR_STACK_OVERFLOW)
        return;
    Findings *findings = findings_of(self);
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    if (error->kind == DEVICE_ERROR_TRAP) {
        report_trap(findings, error, thread);
    } else if (error->kind == DEVICE_ERROR_STACK_OVERFLOW) {
        report_overflow(findings, error, thread);
    } else {
        const CheckFinding finding = finding_for_device_error(FINDING_ASSERTION, error);
        findings_report(findings, &finding, "%s fails the assertion %s", thread, error->text);
    }
}

DEFINE_CHECK(halt) {
    return check_new((Listener){.device_error = on_device_error});
}
