// Gives the line and the thread when a kernel stops itself: by an assertion, a trap, or running out
// of stack.
#include "checks/report/check.h"
#include "sim/core/warp.h"

static void on_mishap(Listener *self, const Mishap *mishap) {
    if (mishap->kind != MISHAP_ASSERT && mishap->kind != MISHAP_TRAP &&
        mishap->kind != MISHAP_STACK_OVERFLOW)
        return;
    Findings *findings = findings_of(self);
    const Finding finding = finding_for_mishap(
        mishap->kind == MISHAP_STACK_OVERFLOW ? FINDING_STACK_OVERFLOW : FINDING_ASSERTION, mishap);
    g_autofree char *thread = describe_thread(mishap->warp, mishap->lane);
    if (mishap->kind == MISHAP_ASSERT)
        findings_report(findings, &finding, "%s fails the assertion %s", thread, mishap->text);
    else if (mishap->kind == MISHAP_TRAP)
        findings_report(findings, &finding, "%s %s, which stops the kernel", thread,
                        mishap->text ? mishap->text : "traps");
    else
        findings_report(findings, &finding, "%s runs out of stack, %u calls deep", thread,
                        mishap->warp->frame->depth);
}

DEFINE_CHECK(halt) {
    return check_new((Listener){.mishap = on_mishap});
}
