// Gives the line and the thread when a kernel stops itself: by an assertion, a trap, or running out
// of stack.
#include "checks/report/check.h"
#include "sim/core/warp.h"

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_ASSERT && error->kind != DEVICE_ERROR_TRAP &&
        error->kind != DEVICE_ERROR_STACK_OVERFLOW)
        return;
    Findings *findings = findings_of(self);
    const CheckFinding finding = finding_for_device_error(
        error->kind == DEVICE_ERROR_STACK_OVERFLOW ? FINDING_STACK_OVERFLOW : FINDING_ASSERTION,
        error);
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    if (error->kind == DEVICE_ERROR_ASSERT)
        findings_report(findings, &finding, "%s fails the assertion %s", thread, error->text);
    else if (error->kind == DEVICE_ERROR_TRAP)
        findings_report(findings, &finding, "%s %s, which stops the kernel", thread,
                        error->text ? error->text : "traps");
    else
        findings_report(findings, &finding, "%s runs out of stack, %u calls deep", thread,
                        error->warp->frame->depth);
}

DEFINE_CHECK(halt) {
    return check_new((Listener){.device_error = on_device_error});
}
