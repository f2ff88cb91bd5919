// Finds a kernel's printf whose text never appears, because the program ends without waiting for
// it.
#include "checks/report/check.h"

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_LOST_OUTPUT)
        return;
    CheckFinding finding = finding_for_device_error(FINDING_LOST_OUTPUT, error);
    finding.severity = SEVERITY_WARNING;
    findings_report(findings_of(self), &finding,
                    "what this prints is lost: the program ends without waiting for the kernel");
}

DEFINE_CHECK(output) {
    return check_new((Listener){.device_error = on_device_error});
}
