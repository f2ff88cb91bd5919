// Finds reads of global and shared memory that nothing has written. written.h says which bytes
// those are. The check's own shadow of a region is the site of the last call that wrote to it.
#include <inttypes.h>

#include "checks/memory/load_use.h"
#include "checks/memory/padding.h"
#include "checks/memory/written.h"
#include "checks/report/check.h"

typedef struct {
    bool only_copies;
    bool is_of_struct;
    ValueUse value_use;
} LoadUse;

typedef struct {
    Check check;
    GHashTable *uses; // a load's serial to its LoadUse
} UninitialisedCheck;

static void on_region_created(Listener *self, Region *region) {
    listener_subscribe(self, region, true);
}

static LoadUse use_of(UninitialisedCheck *check, const Access *access) {
    const Warp *warp = access->warp;
    void *key = GUINT_TO_POINTER(warp->instruction->serial);
    if (access->kind == ACCESS_ATOMIC || access->is_builtin)
        return (LoadUse){.value_use = VALUE_USED};
    if (!g_hash_table_contains(check->uses, key)) {
        const LoadUse use = {load_only_copies(warp), padding_load_is_of_struct(warp),
                             load_value_use(warp)};
        g_hash_table_insert(check->uses, key, g_memdup2(&use, sizeof use));
    }
    return *(const LoadUse *)g_hash_table_lookup(check->uses, key);
}

// A struct may be copied whole with its padding, and with members that nothing has set.
static bool is_harmless(UninitialisedCheck *check, const Access *access, const ByteSet *written,
                        uint64_t byte) {
    const LoadUse use = use_of(check, access);
    if (use.value_use == VALUE_SELECTED && access->region->kind == REGION_SHARED)
        return true;
    return use.only_copies && (use.is_of_struct ? padding_is_near_members(written, byte)
                                                : padding_surrounds(written, byte));
}

// A read of which some part is written is a struct or a vector with a gap in it, and is not
// reported.
static LaneMask lanes_reading_unwritten(UninitialisedCheck *check, const Access *access,
                                        const ByteSet *written) {
    if (!byte_set_find_in_pattern(written, access->pattern, access->start, false))
        return 0;
    LaneMask lanes = 0;
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const uint64_t start = access->start + access->offsets[lane];
        if (byte_set_has(written, start) ||
            byte_set_find(written, start, start + access->size, true) < start + access->size)
            continue;
        if (!is_harmless(check, access, written, start))
            lanes |= LANE_BITS[lane];
    }
    return lanes;
}

// A block's scan or reduction often loads a whole warp's worth of partial results, of which only
// some are there.
static bool may_be_discarded(UninitialisedCheck *check, const Access *access, LaneMask lanes) {
    const ValueUse value_use = use_of(check, access).value_use;
    return access->region->kind == REGION_SHARED &&
           (value_use == VALUE_CONDITIONAL ||
            (value_use == VALUE_SHUFFLED && lanes != access->lanes));
}

static void check_read(UninitialisedCheck *check, const Access *access, const ByteSet *written) {
    const Warp *warp = access->warp;
    const LaneMask lanes = lanes_reading_unwritten(check, access, written);
    // CUB fills a whole tile from a partial one, and later ignores what it does not need.
    if (lanes == 0 || (access->kind == ACCESS_READ && access->region->kind == REGION_SHARED &&
                       frame_is_in_library(warp->frame, warp->instruction)))
        return;
    const HostSite filled =
        GPOINTER_TO_UINT(shadow_get(&check->check.listener, &access->region->shadows));
    const bool is_warning = may_be_discarded(check, access, lanes);
    const CheckFinding finding = {FINDING_UNINITIALISED,
                                  is_warning ? SEVERITY_WARNING : SEVERITY_ERROR,
                                  .related = {{.site = filled}, "this fills only part of it"},
                                  .warp = warp,
                                  .lane = lanes_first(lanes),
                                  .region = access->region,
                                  .count = lanes_count(lanes)};
    if (findings_repeat(check->check.findings, &finding))
        return;

    const uint32_t lane = finding.lane;
    g_autofree char *action = describe_access(warp, lane, access->kind, access->size);
    g_autofree char *region = describe_region(access->region);
    findings_report(check->check.findings, &finding,
                    "%s that nothing has written, at offset %" PRIu64 " of %s%s", action,
                    access->start + access->offsets[lane], region,
                    is_warning ? "; that is harmless only if the value is thrown away" : "");
}

static void on_access(Listener *self, const Access *access) {
    const ByteSet *written = written_bytes(access->region);
    if (!written) {
        listener_subscribe(self, access->region, false);
        return;
    }
    if (access->kind == ACCESS_READ ||
        (access->kind == ACCESS_ATOMIC &&
         access->warp->instruction->memory.operation != ATOMIC_EXCHANGE))
        check_read((UninitialisedCheck *)self, access, written);
}

// The unwritten bytes of an extent.
typedef struct {
    uint64_t count;
    uint64_t first;
} UnwrittenBytes;

static UnwrittenBytes find_unwritten(const Extent *extent, const ByteSet *written,
                                     bool allow_padding) {
    UnwrittenBytes unwritten = {0};
    for (uint64_t row = 0; row < extent->height; row++) {
        uint64_t at = extent->offset + row * extent->pitch;
        const uint64_t end = at + extent->width;
        while ((at = byte_set_find(written, at, end, false)) < end) {
            const uint64_t stop = byte_set_find(written, at, end, true);
            if (!allow_padding || !padding_surrounds(written, at)) {
                unwritten.first = unwritten.count == 0 ? at : unwritten.first;
                unwritten.count += stop - at;
            }
            at = stop;
        }
    }
    return unwritten;
}

// A correct program may copy back a buffer that it has not needed to fill, so that is a warning.
static void check_transfer(Findings *findings, const Transfer *transfer, const ByteSet *written) {
    const bool is_copy = transfer->kind == TRANSFER_COPY;
    const Extent *read = &transfer->read;
    const UnwrittenBytes unwritten = find_unwritten(read, written, is_copy);
    if (unwritten.count == 0)
        return;
    const uint64_t total = read->width * read->height;
    const CheckFinding finding = {FINDING_UNINITIALISED,
                                  is_copy ? SEVERITY_WARNING : SEVERITY_ERROR,
                                  .place = {.site = transfer->caller.site}, .region = read->region};
    g_autofree char *bytes = describe_bytes(total);
    g_autofree char *region = describe_region(read->region);
    if (unwritten.count == total)
        findings_report(findings, &finding,
                        "%s reads %s of %s, and nothing has written any of them",
                        transfer->caller.api, bytes, region);
    else
        findings_report(findings, &finding,
                        "%s reads %s of %s, and nothing has written %" PRIu64
                        " of them, the first at offset %" PRIu64,
                        transfer->caller.api, bytes, region, unwritten.count, unwritten.first);
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    const Region *source = transfer->read.region;
    const ByteSet *written = source ? written_bytes(source) : NULL;
    if (written && !transfer_stays_on_device(transfer))
        check_transfer(findings_of(self), transfer, written);

    // A copy may bring unwritten bytes into a region that had none.
    Region *target = transfer->written.region;
    if (target) {
        listener_subscribe(self, target, true);
        shadow_set(self, &target->shadows, GUINT_TO_POINTER(transfer->caller.site));
    }
}

DEFINE_CHECK(uninitialised) {
    UninitialisedCheck *check = g_new0(UninitialisedCheck, 1);
    check->check.listener = (Listener){
        .region_created = on_region_created,
        .transfer = on_transfer,
        .access = on_access,
        .shadow_name = "uninitialised",
    };
    check->uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return &check->check;
}
