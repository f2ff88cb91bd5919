// Reports threads that wait for ever. A GPU would hang; the simulator stops the kernel instead.
#include "checks/check.h"

static void on_mishap(Listener *self, const Mishap *mishap) {
    if (mishap->kind != MISHAP_DEADLOCK && mishap->kind != MISHAP_WARP_MASK)
        return;
    const Finding finding = finding_for_mishap(FINDING_DEADLOCK, mishap);
    g_autofree char *thread = describe_thread(mishap->warp, mishap->lane);
    if (mishap->kind == MISHAP_WARP_MASK)
        findings_report(findings_of(self), &finding,
                        "%s waits for lanes 0x%08x of its warp, which its mask names but which "
                        "never come; a GPU hangs here",
                        thread, mishap->lanes);
    else
        findings_report(
            findings_of(self), &finding,
            "%s waits at a barrier that the rest of its block never reaches; a GPU hangs here",
            thread);
}

Check *deadlock_check_new(void) {
    return check_new((Listener){.mishap = on_mishap});
}
