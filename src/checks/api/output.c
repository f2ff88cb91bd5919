// Finds a kernel's printf whose text never appears, because the program ends without waiting for
// it.
#include "checks/report/check.h"

static void on_mishap(Listener *self, const Mishap *mishap) {
    if (mishap->kind != MISHAP_LOST_OUTPUT)
        return;
    Finding finding = finding_for_mishap(FINDING_LOST_OUTPUT, mishap);
    finding.severity = SEVERITY_WARNING;
    findings_report(findings_of(self), &finding,
                    "what this prints is lost: the program ends without waiting for the kernel");
}

DEFINE_CHECK(output) {
    return check_new((Listener){.mishap = on_mishap});
}
