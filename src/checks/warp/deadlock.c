// Reports threads that wait for ever. A GPU would hang; the simulator ends the run at once.
#include "checks/report/check.h"

static void on_mishap(Listener *self, const Mishap *mishap) {
    if (mishap->fault != FAULT_HANG)
        return;
    Findings *findings = findings_of(self);
    const Finding finding = finding_for_mishap(FINDING_DEADLOCK, mishap);
    g_autofree char *thread = describe_thread(mishap->warp, mishap->lane);
    if (mishap->kind == MISHAP_WARP_MASK)
        findings_report(
            findings, &finding,
            "%s waits for lanes 0x%08x of its warp, which its mask names but which never come",
            thread, mishap->lanes);
    else if (mishap->kind == MISHAP_ENDLESS_LOOP)
        findings_report(
            findings, &finding,
            "%s goes round this loop for ever: no thread that is running changes what it looks at",
            thread);
    else
        findings_report(findings, &finding,
                        "%s waits at a barrier that the rest of its block never reaches", thread);
}

DEFINE_CHECK(deadlock) {
    return check_new((Listener){.mishap = on_mishap});
}
