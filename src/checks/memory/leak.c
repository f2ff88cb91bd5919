// Finds allocations that are still there when the program ends, one finding for each line that made
// some. A program that has met an error may rightly give up without freeing, so it gets none.
#include <inttypes.h>

#include "checks/report/check.h"

typedef struct {
    const Region *first;
    uint64_t bytes;
    uint64_t allocations;
} Leak;

static bool must_be_freed(const Region *region) {
    return region->kind == REGION_DEVICE || region->kind == REGION_MANAGED ||
           region->kind == REGION_PINNED || region->kind == REGION_HEAP;
}

static Leak *leak_at(GArray *leaks, const Region *region) {
    for (guint i = leaks->len; i-- > 0;) {
        Leak *leak = &g_array_index(leaks, Leak, i);
        if (place_equal(leak->first->allocated, region->allocated))
            return leak;
    }
    g_array_append_vals(leaks, &(Leak){.first = region}, 1);
    return &g_array_index(leaks, Leak, leaks->len - 1);
}

static void report(Findings *findings, const Leak *leak) {
    const CheckFinding finding = {FINDING_LEAK, SEVERITY_WARNING, .place = leak->first->allocated,
                                  .region = leak->first};
    g_autofree char *first = describe_region(leak->first);
    if (leak->allocations == 1)
        findings_report(findings, &finding, "the program never frees %s", first);
    else
        findings_report(findings, &finding,
                        "the program never frees %" PRIu64 " bytes in %" PRIu64
                        " allocations made here, of which the first is %s",
                        leak->bytes, leak->allocations, first);
}

static void on_program_ending(Listener *self, bool cleanly) {
    g_autoptr(GPtrArray) regions = memory_live_regions();
    g_autoptr(GArray) leaks = g_array_new(FALSE, FALSE, sizeof(Leak));
    for (guint i = 0; cleanly && i < regions->len; i++) {
        const Region *region = regions->pdata[i];
        if (must_be_freed(region)) {
            Leak *leak = leak_at(leaks, region);
            leak->bytes += region->size;
            leak->allocations++;
        }
    }

    for (guint i = 0; i < leaks->len; i++)
        report(findings_of(self), &g_array_index(leaks, Leak, i));
}

DEFINE_CHECK(leak) {
    return check_new((Listener){.program_ending = on_program_ending});
}
