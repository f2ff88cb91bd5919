// Reports threads that wait for ever. A GPU would hang; the simulator ends the run at once.
#include "checks/report/check.h"

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->fault != FAULT_HANG)
        return;
    Findings *findings = findings_of(self);
    const CheckFinding finding = finding_for_device_error(FINDING_DEADLOCK, error);
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    if (error->kind == DEVICE_ERROR_WARP_MASK)
        findings_report(
            findings, &finding,
            "%s waits for lanes 0x%08x of its warp, which its mask names but which never come",
            thread, error->lanes);
    else if (error->kind == DEVICE_ERROR_ENDLESS_LOOP)
        findings_report(
            findings, &finding,
            "%s goes round this loop for ever: no thread that is running changes what it looks at",
            thread);
    else
        findings_report(findings, &finding,
                        "%s waits at a barrier that the rest of its block never reaches", thread);
}

DEFINE_CHECK(deadlock) {
    return check_new((Listener){.device_error = on_device_error});
}
