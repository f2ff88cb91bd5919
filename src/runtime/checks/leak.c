// Finds allocations that are still there when the program ends, one finding for each line that made
// some. A program that has met an error may rightly give up without freeing, so it gets none.
#include <inttypes.h>

#include "checks/check.h"

typedef struct {
    Place place;
    uint64_t bytes;
    uint64_t allocations;
} Leak;

static bool must_be_freed(const Region *region) {
    return region->kind == REGION_DEVICE || region->kind == REGION_MANAGED ||
           region->kind == REGION_PINNED || region->kind == REGION_HEAP;
}

static Leak *leak_at(GArray *leaks, Place place) {
    for (guint i = leaks->len; i-- > 0;) {
        Leak *leak = &g_array_index(leaks, Leak, i);
        if (place_equal(leak->place, place))
            return leak;
    }
    g_array_append_vals(leaks, &(Leak){.place = place}, 1);
    return &g_array_index(leaks, Leak, leaks->len - 1);
}

static void on_program_ending(Listener *self, bool cleanly) {
    g_autoptr(GPtrArray) regions = memory_live_regions();
    g_autoptr(GArray) leaks = g_array_new(FALSE, FALSE, sizeof(Leak));
    for (guint i = 0; cleanly && i < regions->len; i++) {
        const Region *region = regions->pdata[i];
        if (must_be_freed(region)) {
            Leak *leak = leak_at(leaks, region->allocated);
            leak->bytes += region->size;
            leak->allocations++;
        }
    }

    for (guint i = 0; i < leaks->len; i++) {
        const Leak leak = g_array_index(leaks, Leak, i);
        g_autofree char *bytes = describe_bytes(leak.bytes);
        findings_report(
            findings_of(self), &(Finding){FINDING_LEAK, SEVERITY_WARNING, .place = leak.place},
            "%s in %" PRIu64 " allocation%s made here %s never freed", bytes, leak.allocations,
            leak.allocations == 1 ? "" : "s", leak.bytes == 1 ? "is" : "are");
    }
}

Check *leak_check_new(void) {
    return check_new((Listener){.program_ending = on_program_ending});
}
