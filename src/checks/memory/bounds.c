// Finds accesses outside the array that they were meant for, whether or not hardware notices.
#include <inttypes.h>

#include "checks/memory/overflow.h"
#include "checks/report/check.h"

static char *describe_overrun(const InvalidAccess *invalid) {
    const Region *region = invalid->region;
    const uint64_t end = region->address + region->size;
    g_autofree char *array = describe_region(region);
    if (invalid->address < region->address)
        return g_strdup_printf("%" PRIu64 " before the start of %s",
                               region->address - invalid->address, array);
    if (invalid->address < end)
        return g_strdup_printf("the last %" PRIu64 " of them past the end of %s",
                               invalid->address + invalid->size - end, array);
    return g_strdup_printf("%" PRIu64 " past the end of %s", invalid->address - end, array);
}

static void on_invalid_access(Listener *self, const InvalidAccess *invalid) {
    if (invalid->cause != INVALID_ACCESS_OUTSIDE && invalid->cause != INVALID_ACCESS_STACK)
        return;
    const CheckFinding finding = finding_for_invalid_access(FINDING_OUT_OF_BOUNDS, invalid);
    if (findings_repeat(findings_of(self), &finding) ||
        overflow_report(findings_of(self), finding, invalid))
        return;
    g_autofree char *access = describe_invalid_access(invalid);
    g_autofree char *where = invalid->cause == INVALID_ACCESS_STACK
                                 ? g_strdup("outside its local variables")
                                 : describe_overrun(invalid);
    findings_report(findings_of(self), &finding, "%s, %s", access, where);
}

// The bytes between the end of a pitched row and the start of the next belong to no element.
static void on_access(Listener *self, const Access *access) {
    Region *region = access->region;
    if (region->pitch == region->row_size) {
        listener_subscribe(self, region, false);
        return;
    }
    LaneMask in_padding = 0;
    FOR_ACTIVE_LANES(lane, access->lanes)
        if ((access->start + access->offsets[lane]) % region->pitch >= region->row_size)
            in_padding |= LANE_BITS[lane];
    if (in_padding == 0)
        return;
    const uint32_t lane = lanes_first(in_padding);
    const CheckFinding finding = {FINDING_OUT_OF_BOUNDS, .warp = access->warp, .lane = lane,
                                  .region = region, .count = lanes_count(in_padding)};
    if (findings_repeat(findings_of(self), &finding))
        return;

    const uint64_t offset = access->start + access->offsets[lane];
    g_autofree char *action = describe_access(access->warp, lane, access->kind, access->size);
    findings_report(findings_of(self), &finding,
                    "%s in the padding after row %" PRIu64
                    " of a pitched allocation, whose rows hold %" PRIu64 " bytes and lie %" PRIu64
                    " apart",
                    action, offset / region->pitch, region->row_size, region->pitch);
}

DEFINE_CHECK(bounds) {
    return check_new((Listener){.access = on_access, .invalid_access = on_invalid_access});
}
