// Finds accesses whose address is not a multiple of their size.
#include <inttypes.h>

#include "checks/report/check.h"

static void on_invalid_access(Listener *self, const InvalidAccess *invalid) {
    if (invalid->cause != INVALID_ACCESS_MISALIGNED)
        return;
    const CheckFinding finding = finding_for_invalid_access(FINDING_MISALIGNED, invalid);
    g_autofree char *access = describe_invalid_access(invalid);
    g_autofree char *region = invalid->region ? describe_region(invalid->region) : NULL;
    g_autofree char *where =
        region ? g_strdup_printf("offset %" PRId64 " of %s",
                                 (int64_t)(invalid->address - invalid->region->address), region)
               : g_strdup_printf("address 0x%" PRIx64, invalid->address);
    findings_report(findings_of(self), &finding, "%s at %s, which is not a multiple of %" PRIu64,
                    access, where, invalid->size);
}

DEFINE_CHECK(alignment) {
    return check_new((Listener){.invalid_access = on_invalid_access});
}
