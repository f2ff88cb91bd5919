// Finds work that is not ordered with an effect in another stream: a use of memory that may come
// before its upload has arrived, before its cudaMallocAsync, or after its cudaFreeAsync.
#include "checks/memory/lifetime.h"
#include "checks/report/check.h"
#include "sim/core/warp.h"
#include "sim/launch/effect.h"

// Work that nothing ever waits for keeps every later effect pending. Beyond this many, the oldest
// are forgotten once they have happened.
enum { MAX_PENDING = 256 };

// The latest use of a region in one stream, since its free was queued.
typedef struct {
    StreamPoint end; // of the task
    SourcePlace place;
    char *actor;
} StreamUse;

typedef struct {
    Effect *effect;
    GArray *uses; // of StreamUse; only a free has any
} PendingEffect;

typedef struct {
    Check check;
    GArray *pending; // of PendingEffect: all that some task may yet be unordered with
    Task task;       // the one that is running
} StreamOrderCheck;

// A kernel's access or a call's.
typedef struct {
    const Warp *warp;
    uint32_t lane;
    Caller caller;
    AccessKind kind;
} MemoryUse;

static PendingEffect *pending_at(const StreamOrderCheck *check, guint index) {
    return &g_array_index(check->pending, PendingEffect, index);
}

// Either the host had waited for the effect when it submitted the task, or the task's stream has.
static bool task_follows(const Task *task, const Effect *effect) {
    return task->submission > effect->tasks_submitted ||
           stream_follows(task->end.stream, effect->point);
}

static bool concerns_task(const Task *task, const Effect *effect) {
    return effect->kind == EFFECT_FREE ? task->end.stream != effect->point.stream
                                       : !task_follows(task, effect);
}

static char *describe_actor(MemoryUse use) {
    return use.warp ? describe_thread(use.warp, use.lane) : g_strdup(use.caller.api);
}

static void report_early_use(Findings *findings, const Effect *effect, MemoryUse use) {
    const bool is_upload = effect->kind == EFFECT_UPLOAD;
    const CheckFinding finding = {
        FINDING_RACE,
        .warp = use.warp,
        .lane = use.lane,
        .place = {.site = use.caller.site},
        .region = effect->extent.region,
        .related = {{.site = effect->caller.site}, is_upload ? "the copy" : NULL},
        .repair = is_upload
                      ? "A copy from ordinary host memory returns once the bytes are on their way, "
                        "and a non-blocking stream does not wait for it. Copy with cudaMemcpyAsync "
                        "in the stream that uses the data, or call cudaStreamSynchronize(0) first."
                      : "Memory from cudaMallocAsync exists only once its stream has come to that "
                        "call. Allocate in the stream that uses it, or make that stream wait, with "
                        "cudaEventRecord and cudaStreamWaitEvent.",
    };
    if (findings_repeat(findings, &finding))
        return;
    g_autofree char *actor = describe_actor(use);
    g_autofree char *region = describe_region(finding.region);
    findings_report(findings, &finding, "%s %s %s, in a stream that does not wait for %s %s", actor,
                    describe_verb(use.kind), region, effect->caller.api,
                    is_upload ? "to arrive: that call may return before its data is on the device"
                              : "to take effect in its own");
}

static void note_use(const Task *task, GArray *uses, MemoryUse use) {
    for (guint i = 0; i < uses->len; i++) {
        const StreamPoint end = g_array_index(uses, StreamUse, i).end;
        if (end.stream == task->end.stream && end.count == task->end.count)
            return;
        if (end.stream == task->end.stream)
            g_array_remove_index_fast(uses, i--);
    }
    const StreamUse noted = {
        task->end, use.warp ? warp_place(use.warp) : (SourcePlace){.site = use.caller.site},
        describe_actor(use)};
    g_array_append_val(uses, noted);
}

static bool overlaps(const Extent *extent, uint64_t start, uint64_t size) {
    const uint64_t from = MAX(start, extent->offset) - extent->offset;
    const uint64_t row = from / extent->pitch + (from % extent->pitch >= extent->width);
    return row < extent->height && extent->offset + row * extent->pitch < start + size;
}

// Returns whether any effect on the region concerns the running task.
static bool check_use(StreamOrderCheck *check, const Extent *used, MemoryUse use) {
    bool is_concerned = false;
    for (guint i = 0; i < check->pending->len; i++) {
        const PendingEffect *pending = pending_at(check, i);
        const Effect *effect = pending->effect;
        if (effect->extent.region != used->region || !concerns_task(&check->task, effect))
            continue;
        is_concerned = true;
        uint64_t row = 0;
        while (row < used->height &&
               !overlaps(&effect->extent, used->offset + row * used->pitch, used->width))
            row++;
        if (effect->kind == EFFECT_FREE)
            note_use(&check->task, pending->uses, use);
        else if (row < used->height)
            report_early_use(check->check.findings, effect, use);
    }
    return is_concerned;
}

static void on_access(Listener *self, const Access *access) {
    FOR_ACTIVE_LANES(lane, access->lanes) {
        const Extent used = {access->region, access->start + access->offsets[lane], access->size,
                             access->size, 1};
        if (!check_use((StreamOrderCheck *)self, &used,
                       (MemoryUse){access->warp, lane, .kind = access->kind})) {
            listener_subscribe(self, access->region, false);
            return;
        }
    }
}

static void on_transfer(Listener *self, const Transfer *transfer) {
    StreamOrderCheck *check = (StreamOrderCheck *)self;
    check_use(check, &transfer->read, (MemoryUse){.caller = transfer->caller, ACCESS_READ});
    check_use(check, &transfer->written, (MemoryUse){.caller = transfer->caller, ACCESS_WRITE});
}

static void on_task_started(Listener *self, const Task *task) {
    StreamOrderCheck *check = (StreamOrderCheck *)self;
    check->task = *task;
    for (guint i = 0; i < check->pending->len; i++) {
        const Effect *effect = pending_at(check, i)->effect;
        const uint64_t horizon = check->pending->len > MAX_PENDING ? UINT64_MAX : task->retired;
        if (effect->kind != EFFECT_FREE && effect->tasks_started < horizon)
            g_array_remove_index(check->pending, i--);
        else if (concerns_task(task, effect))
            listener_subscribe(self, effect->extent.region, true);
    }
}

// A use that runs after the free is an invalid access. This is for those that happened to run
// first.
static void check_free(Findings *findings, const PendingEffect *pending) {
    const Effect *effect = pending->effect;
    for (guint i = 0; i < pending->uses->len; i++) {
        const StreamUse *use = &g_array_index(pending->uses, StreamUse, i);
        if (stream_follows(effect->point.stream, use->end))
            continue;
        const CheckFinding finding = {
            FINDING_USE_AFTER_FREE, .place = {.site = effect->caller.site},
            .region = effect->extent.region, .related = {use->place, "used here"},
            .repair = ASYNC_FREE_REPAIR};
        g_autofree char *region = describe_region(finding.region);
        findings_report(findings, &finding,
                        "%s frees %s, without waiting for %s, which uses it in another stream",
                        effect->caller.api, region, use->actor);
    }
}

static void on_region_ending(Listener *self, Region *region) {
    StreamOrderCheck *check = (StreamOrderCheck *)self;
    for (guint i = check->pending->len; i-- > 0;) {
        if (pending_at(check, i)->effect->extent.region == region) {
            check_free(findings_of(self), pending_at(check, i));
            g_array_remove_index(check->pending, i);
        }
    }
}

static void use_clear(void *use) {
    g_free(((StreamUse *)use)->actor);
}

static void pending_clear(void *data) {
    const PendingEffect *pending = data;
    g_rc_box_release(pending->effect);
    g_array_unref(pending->uses);
}

static void on_effect_queued(Listener *self, Effect *effect) {
    const PendingEffect pending = {g_rc_box_acquire(effect),
                                   g_array_new(FALSE, FALSE, sizeof(StreamUse))};
    g_array_set_clear_func(pending.uses, use_clear);
    g_array_append_val(((StreamOrderCheck *)self)->pending, pending);
}

DEFINE_CHECK(stream_order) {
    StreamOrderCheck *check = g_new0(StreamOrderCheck, 1);
    check->check.listener = (Listener){.effect_queued = on_effect_queued,
                                       .task_started = on_task_started,
                                       .access = on_access,
                                       .transfer = on_transfer,
                                       .region_ending = on_region_ending};
    check->pending = g_array_new(FALSE, FALSE, sizeof(PendingEffect));
    g_array_set_clear_func(check->pending, pending_clear);
    return &check->check;
}
