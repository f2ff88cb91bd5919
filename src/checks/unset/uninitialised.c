// Attaches the check for unset values, which state.h describes, to the simulator's events.
#include "checks/unset/host_memory.h"
#include "checks/unset/memory_shadow.h"
#include "checks/unset/state.h"
#include "sim/core/worker_context.h"

static UnsetCheck *check_of(Listener *listener) {
    return (UnsetCheck *)((char *)listener - offsetof(UnsetCheck, check));
}

static void on_region_created(Listener *self, Region *region) {
    listener_subscribe(self, region, true);
}

static void on_region_ending(Listener *self, Region *region) {
    if (region_is_host_visible(region))
        host_memory_report(check_of(self)->origins);
    unset_check_atomics(check_of(self), region);
    memory_shadow_free(region);
}

static void on_access(Listener *self, const Access *access) {
    if (written_bytes(access->region) || memory_stored_unset(access->region))
        unset_follow_access(check_of(self), access);
    else
        listener_subscribe(self, access->region, false);
}

// A copy may bring unwritten bytes into a region that had none.
static void on_transfer(Listener *self, const Transfer *transfer) {
    UnsetCheck *check = check_of(self);
    unset_follow_transfer(check->origins, findings_of(self), &check->library_work, transfer);
    if (transfer->written.region)
        listener_subscribe(self, transfer->written.region, true);
}

static void on_task_ended(Listener *self, const Stream *stream G_GNUC_UNUSED) {
    unset_finish_library_work(check_of(self)->origins, &check_of(self)->library_work);
}

static void on_call_returning(Listener *self, const ApiFailure *failure G_GNUC_UNUSED) {
    on_task_ended(self, NULL);
    host_memory_report(check_of(self)->origins);
}

static void on_program_ending(Listener *self, bool cleanly G_GNUC_UNUSED) {
    host_memory_report(check_of(self)->origins);
    g_autoptr(GPtrArray) regions = memory_live_regions();
    for (guint i = 0; i < regions->len; i++)
        unset_check_atomics(check_of(self), regions->pdata[i]);
}

static OriginId absent_lane(ValueTracker *self, const Warp *warp, const Instruction *shuffle,
                            uint32_t absent) {
    return origin_of_shuffle(((UnsetCheck *)self)->origins, warp, shuffle, absent);
}

DEFINE_CHECK(uninitialised) {
    UnsetCheck *check = g_new0(UnsetCheck, 1);
    check->tracker = (ValueTracker){
        .entered = unset_entered,
        .running = unset_running,
        .ran = unset_ran,
        .loading_local = unset_loading_local,
        .builtin_reading_local = unset_builtin_reading_local,
        .reads_unset = unset_is_touched,
        .absent_lane = absent_lane,
    };
    check->check.listener = (Listener){
        .region_created = on_region_created,
        .region_ending = on_region_ending,
        .transfer = on_transfer,
        .call_returning = on_call_returning,
        .program_ending = on_program_ending,
        .task_ended = on_task_ended,
        .access = on_access,
        .shadow_name = "uninitialised",
    };
    check->origins = origins_new(&check->check);
    check->library_work.outputs = g_array_new(FALSE, FALSE, sizeof(Extent));
    check->choices = g_hash_table_new(NULL, NULL);
    worker->tracker = &check->tracker;
    if (worker == &main_worker)
        memory_shadow_use_slot(&check->check.listener);
    return &check->check;
}
