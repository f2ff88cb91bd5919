// Finds accesses whose address is not a multiple of their size.
#include <inttypes.h>

#include "checks/report/check.h"

static void on_stray(Listener *self, const Stray *stray) {
    if (stray->cause != STRAY_MISALIGNED)
        return;
    const Finding finding = finding_for_stray(FINDING_MISALIGNED, stray);
    g_autofree char *access = describe_stray(stray);
    g_autofree char *region = stray->region ? describe_region(stray->region) : NULL;
    g_autofree char *where =
        region ? g_strdup_printf("offset %" PRId64 " of %s",
                                 (int64_t)(stray->address - stray->region->address), region)
               : g_strdup_printf("address 0x%" PRIx64, stray->address);
    findings_report(findings_of(self), &finding, "%s at %s, which is not a multiple of %" PRIu64,
                    access, where, stray->size);
}

DEFINE_CHECK(alignment) {
    return check_new((Listener){.stray = on_stray});
}
