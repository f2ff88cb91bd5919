// Finds host code that touches memory while work that conflicts with it is still queued. Work runs
// late, so the host's touch is always known first, and each task's accesses are held against the
// touches that came after it was submitted.
#include <inttypes.h>
#include <string.h>

#include "checks/report/check.h"
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/launch/stream.h"
#include "wire/report.h"

// A race, unless the task turns out to be talking with the host.
typedef struct {
    HostAccess touch;
    AccessKind kind;
    SourcePlace place;
    const Kernel *kernel; // NULL for a copy or a library's routine
    SourcePlace launched;
    char *actor;
} Suspect;

typedef struct {
    Check check;
    GArray *touches; // of HostAccess, by address once a task has started
    bool is_sorted;
    uint64_t latest; // the last task that any of them came after

    // Of the task that is running.
    uint64_t submission;
    bool is_exposed;  // some touch came after it
    GArray *suspects; // of Suspect, one for each of the host's places
    bool talks;
} HostRaceCheck;

static uint64_t address_of(const HostAccess *touch) {
    return touch->region->address + touch->offset;
}

static int by_address(const void *left, const void *right) {
    return (address_of(left) > address_of(right)) - (address_of(left) < address_of(right));
}

// The touches from one address up to another.
typedef struct {
    const HostAccess *first;
    const HostAccess *end;
} Touches;

static const HostAccess *first_from(const GArray *touches, uint64_t address) {
    guint low = 0;
    for (guint high = touches->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (address_of(&g_array_index(touches, HostAccess, middle)) < address)
            low = middle + 1;
        else
            high = middle;
    }
    return &g_array_index(touches, HostAccess, low);
}

static Touches touches_in(const HostRaceCheck *check, const Region *region, uint64_t start,
                          uint64_t end) {
    return (Touches){first_from(check->touches, region->address + start),
                     first_from(check->touches, region->address + end)};
}

static bool conflicts(const HostRaceCheck *check, const HostAccess *touch, AccessKind kind) {
    return touch->submitted >= check->submission &&
           (touch->kind != ACCESS_READ || kind != ACCESS_READ);
}

static bool is_suspected(const HostRaceCheck *check, const HostAccess *touch) {
    for (guint i = 0; i < check->suspects->len; i++)
        if (g_array_index(check->suspects, Suspect, i).touch.site == touch->site)
            return true;
    return false;
}

static void suspect_thread(HostRaceCheck *check, const HostAccess *touch, const Access *access,
                           uint32_t lane) {
    if (is_suspected(check, touch))
        return;
    const Grid *grid = access->warp->block->grid;
    const Suspect suspect = {*touch,       access->kind,   warp_place(access->warp),
                             grid->kernel, grid->launched, describe_thread(access->warp, lane)};
    g_array_append_val(check->suspects, suspect);
}

static bool has_system_scope(const Warp *warp) {
    return strstr(warp->instruction->ptx->opcode, ".sys");
}

// An atomic of the device's own scope is the usual way to count, and says nothing to the host.
static bool is_meant_for_host(const Access *access) {
    if (access->is_builtin)
        return false;
    return access->kind == ACCESS_ATOMIC ? has_system_scope(access->warp)
                                         : access->warp->instruction->memory.order != ORDER_WEAK;
}

static void on_access(Listener *self, const Access *access) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    const bool is_shared_with_host = region_is_host_visible(access->region);
    listener_subscribe(self, access->region, is_shared_with_host);
    if (!check->is_exposed || !is_shared_with_host)
        return;
    if (is_meant_for_host(access))
        check->talks = true;
    const Touches near = touches_in(check, access->region, access->start, access->end);
    for (const HostAccess *touch = near.first; touch < near.end; touch++) {
        if (!conflicts(check, touch, access->kind))
            continue;
        FOR_ACTIVE_LANES(lane, access->lanes)
            if (touch->offset - access->start - access->offsets[lane] < access->size)
                suspect_thread(check, touch, access, lane);
    }
}

static void on_fence(Listener *self, Warp *warp, MemoryScope scope G_GNUC_UNUSED) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    if (check->is_exposed && has_system_scope(warp))
        check->talks = true;
}

static void check_extent(HostRaceCheck *check, const Extent *extent, AccessKind kind,
                         Caller caller) {
    if (!extent->region || extent->width == 0 || extent->height == 0)
        return;
    const uint64_t end = extent->offset + extent->pitch * (extent->height - 1) + extent->width;
    const Touches near = touches_in(check, extent->region, extent->offset, end);
    for (const HostAccess *touch = near.first; touch < near.end; touch++) {
        const bool in_row =
            (touch->offset - extent->offset) % MAX(extent->pitch, 1) < extent->width;
        if (in_row && conflicts(check, touch, kind) && !is_suspected(check, touch)) {
            const Suspect suspect = {
                *touch, kind, {.site = caller.site}, .actor = g_strdup(caller.api)};
            g_array_append_val(check->suspects, suspect);
        }
    }
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    if (!check->is_exposed)
        return;
    check_extent(check, &transfer->written, ACCESS_WRITE, transfer->caller);
    check_extent(check, &transfer->read, ACCESS_READ, transfer->caller);
}

static void report(Findings *findings, const Suspect *suspect) {
    const HostAccess *touch = &suspect->touch;
    const CheckFinding finding = {
        FINDING_RACE,
        touch->after_sleep ? SEVERITY_WARNING : SEVERITY_ERROR,
        .place = {.site = touch->site},
        .kernel = suspect->kernel,
        .launched = suspect->launched,
        .region = touch->region,
        .related = {suspect->place, "the other access"},
    };
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *region = describe_region(touch->region);
    findings_report(findings, &finding,
                    "host code %s offset %" PRIu64 " of %s, which %s %s%s, and the host has %s for "
                    "that %s to finish",
                    describe_verb(touch->kind), touch->offset, region, suspect->actor,
                    suspect->kind == touch->kind ? "also " : "", describe_verb(suspect->kind),
                    touch->after_sleep ? "only slept, not waited," : "not waited",
                    suspect->kernel ? "kernel" : "call's work");
}

static void forget_touches(HostRaceCheck *check) {
    g_array_set_size(check->touches, 0);
    check->latest = 0;
}

// A kernel that uses volatile on the host's memory, or fences or atomics of system scope, may be
// waiting for a flag, which orders the host before it and before all the work that follows it.
static void finish_task(HostRaceCheck *check) {
    for (guint i = 0; i < check->suspects->len; i++) {
        const Suspect *suspect = &g_array_index(check->suspects, Suspect, i);
        if (!check->talks)
            report(check->check.findings, suspect);
        g_free(suspect->actor);
    }
    g_array_set_size(check->suspects, 0);
    if (check->talks)
        forget_touches(check);
    check->talks = check->is_exposed = false;
}

static void on_host_accessed(Listener *self, const HostAccess *touch) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    if (check->is_exposed)
        finish_task(check);
    g_array_append_val(check->touches, *touch);
    check->is_sorted = false;
    check->latest = MAX(check->latest, touch->submitted);
}

static void on_task_started(Listener *self, const Task *task) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    finish_task(check);
    check->submission = task->submission;
    check->is_exposed = check->latest >= task->submission;
    if (!check->is_sorted)
        g_array_sort(check->touches, by_address);
    check->is_sorted = true;
}

static void on_region_ending(Listener *self, Region *region) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    if (!region_is_host_visible(region))
        return;
    finish_task(check);
    for (guint i = check->touches->len; i-- > 0;)
        if (g_array_index(check->touches, HostAccess, i).region == region)
            g_array_remove_index_fast(check->touches, i);
    check->is_sorted = false;
}

static void on_call_returning(Listener *self, const ApiFailure *failure G_GNUC_UNUSED) {
    HostRaceCheck *check = (HostRaceCheck *)self;
    finish_task(check);
    if (device.streams->len == 0)
        forget_touches(check);
}

static void on_program_ending(Listener *self, bool cleanly G_GNUC_UNUSED) {
    finish_task((HostRaceCheck *)self);
}

DEFINE_CHECK(host_race) {
    HostRaceCheck *check = g_new0(HostRaceCheck, 1);
    check->check.listener = (Listener){.host_accessed = on_host_accessed,
                                       .task_started = on_task_started,
                                       .access = on_access,
                                       .fence = on_fence,
                                       .transfer = on_transfer,
                                       .region_ending = on_region_ending,
                                       .call_returning = on_call_returning,
                                       .program_ending = on_program_ending};
    check->touches = g_array_new(FALSE, FALSE, sizeof(HostAccess));
    check->suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    return &check->check;
}
