#include "debugger/replay/recorder.h"

#include <pthread.h>

#include "debugger/frames/source.h"
#include "debugger/protocol/protocol.h"
#include "debugger/queries/inspect.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/message.h"
#include "debugger/replay/server.h"
#include "debugger/replay/worker.h"
#include "sim/core/device.h"
#include "sim/launch/stream.h"
#include "wire/report.h"
#include "wire/site.h"

// Within a kernel, checkpoints lie this many steps apart at first, and twice as far after each so
// many, which keeps a short run's steps quick and a long run's history small.
enum { FIRST_SPACING = 1 << 20, CHECKPOINTS_PER_SPACING = 32 };

typedef enum { NOT_YET, RECORDING, OVER } RecorderPhase;

static struct {
    RecorderPhase phase;
    bool is_program;          // and no fork of it
    ReplayTime private_clock; // outside the history
    uint64_t first_call;
    uint64_t calls;
    bool is_at_call;
    uint32_t assigned_transfers; // those that already belong to a checkpoint
    uint32_t kernel_checkpoints;
    bool must_checkpoint; // host code has run since the last, and no replay can cross that

    Checkpoint *equivalent; // the last on the host, while memory is as it was then
    uint64_t host_regions;  // which host code can change unseen

    uint64_t submission;     // of the task at hand
    GHashTable *launches;    // a child Grid to the time of its launch
    GHashTable *blocks_seen; // a grid's serial to its count for a Checkpoint
    guint functions_seen;
    GHashTable *modules_seen;
} recorder;

static void stop_recording(void) {
    recorder.phase = OVER;
    recorder.private_clock = *tracker.clock;
    tracker.clock = &recorder.private_clock;
    tracker.notify_from = NEVER;
}

static Checkpoint checkpoint_for(const ReplayStep *step) {
    Checkpoint checkpoint = {step->time, .first_transfer = recorder.assigned_transfers};
    if (step->block) {
        checkpoint.grid = step->block->block->grid->serial;
        checkpoint.blocks_seen = GPOINTER_TO_SIZE(
            g_hash_table_lookup(recorder.blocks_seen, GSIZE_TO_POINTER(checkpoint.grid)));
    } else {
        checkpoint.equivalent = recorder.host_regions == 0 ? recorder.equivalent : NULL;
        checkpoint.calls = recorder.calls;
        checkpoint.is_call = recorder.is_at_call;
        checkpoint.submitted = device.tasks_submitted;
        checkpoint.transfer_count = shared_state->transfer_count - recorder.assigned_transfers;
        recorder.assigned_transfers = shared_state->transfer_count;
    }
    return checkpoint;
}

static void on_step(const ReplayStep *step) {
    const bool is_needed = recorder.must_checkpoint;
    recorder.must_checkpoint = false;
    recorder.kernel_checkpoints += !is_needed;
    tracker.notify_from = step->time + ((ReplayTime)FIRST_SPACING
                                        << recorder.kernel_checkpoints / CHECKPOINTS_PER_SPACING);

    const ForkResult fork = checkpoint_record(checkpoint_for(step));
    if (fork == FORK_WORKER) {
        recorder.private_clock = step->time + 1;
        replay_worker_begin(step);
    } else if (fork == FORK_REFUSED && is_needed) {
        stop_recording();
        shared_state->end = step->time;
        shared_state->is_full = true;
    } else if (!step->block && !recorder.equivalent && recorder.is_at_call) {
        recorder.equivalent = &shared_state->checkpoints[shared_state->checkpoint_count - 1];
    }
}

static void need_checkpoint(void) {
    if (recorder.phase != RECORDING)
        return;
    recorder.must_checkpoint = true;
    tracker.notify_from = 0;
}

static void step_on_host(bool is_call) {
    recorder.is_at_call = is_call;
    need_checkpoint();
    tracker_step_on_host();
}

static void await_first_call(void) {
    if (recorder.phase != NOT_YET || recorder.calls + 1 < recorder.first_call)
        return;
    recorder.phase = RECORDING;
    tracker.clock = &shared_state->end;
}

bool recorder_is_attached(void) {
    return shared_state;
}

void recorder_note_call(uint64_t call) {
    recorder.calls = call;
    step_on_host(true);
    await_first_call();
}

static void on_decoding(Listener *self G_GNUC_UNUSED, Decoder *decoder) {
    inspect_decoding(decoder);
}

static void on_task_started(Listener *self G_GNUC_UNUSED, const Task *task) {
    if (recorder.phase == RECORDING && shared_state->transfer_count > recorder.assigned_transfers)
        step_on_host(false);
    recorder.equivalent = NULL;
    recorder.submission = task->submission;

    g_hash_table_remove_all(recorder.blocks_seen);
    need_checkpoint();
}

static void on_task_ended(Listener *self G_GNUC_UNUSED, const Stream *stream G_GNUC_UNUSED) {
    replay_worker_end_task();
}

static void report_files(void) {
    for (; recorder.functions_seen < device.functions->len; recorder.functions_seen++) {
        PtxModule *module =
            ((const Function *)device.functions->pdata[recorder.functions_seen])->unit->module;
        if (!g_hash_table_add(recorder.modules_seen, module))
            continue;
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, module->files);
        for (void *path = NULL; g_hash_table_iter_next(&iterator, NULL, &path);)
            wire_report_file(path);
    }
}

static void on_child_launched(Listener *self G_GNUC_UNUSED, const ChildLaunch *launch) {
    if (recorder.phase == RECORDING)
        g_hash_table_insert(recorder.launches, launch->child,
                            GSIZE_TO_POINTER(shared_state->end - 1));
}

static void on_grid_started(Listener *self G_GNUC_UNUSED, Grid *grid) {
    void *launched = NULL;
    g_hash_table_steal_extended(recorder.launches, grid, NULL, &launched);
    if (recorder.phase != RECORDING || shared_state->grid_count == MOST_GRIDS)
        return;
    if (shared_state->checkpoint_count == 0) { // a history starts on the host
        step_on_host(false);
        need_checkpoint();
    }
    report_files();
    g_autofree char *name = wire_demangle(grid->kernel->function->ptx->name);
    shared_state->grids[shared_state->grid_count] =
        (GridRecord){grid->serial, shared_state_intern(name), recorder.submission,
                     shared_state->end, GPOINTER_TO_SIZE(launched)};
    shared_state->grid_count++;
}

static void on_block_started(Listener *self G_GNUC_UNUSED, Block *block) {
    void *grid = GSIZE_TO_POINTER(block->grid->serial);
    if (block->rank >= GPOINTER_TO_SIZE(g_hash_table_lookup(recorder.blocks_seen, grid)))
        g_hash_table_insert(recorder.blocks_seen, grid, GSIZE_TO_POINTER(block->rank + 1));
}

static void on_region_created(Listener *self G_GNUC_UNUSED, Region *region) {
    recorder.equivalent = NULL;
    recorder.host_regions += region_is_host_visible(region);
}

static void on_region_ending(Listener *self G_GNUC_UNUSED, Region *region) {
    recorder.equivalent = NULL;
    recorder.host_regions -= region_is_host_visible(region);
}

static void on_region_handed_out(Listener *self G_GNUC_UNUSED, const Region *region,
                                 const void *variable) {
    if (recorder.phase != OVER)
        wire_report_allocation(region->address, region->allocated.site,
                               wire_locate_variable(variable));
}

static void record_transfer(const Extent *extent, AccessKind kind, Caller caller) {
    if (recorder.phase != RECORDING || !extent->region ||
        shared_state->transfer_count == MOST_TRANSFERS)
        return;
    shared_state->transfers[shared_state->transfer_count] =
        (TransferRecord){{extent->region->address + extent->offset, extent->width, extent->pitch,
                          extent->height, kind},
                         shared_state_intern(caller.api),
                         caller.site};
    shared_state->transfer_count++;
}

static void on_transfer(Listener *self G_GNUC_UNUSED, const Transfer *transfer) {
    recorder.equivalent = NULL;
    record_transfer(&transfer->read, ACCESS_READ, transfer->caller);
    record_transfer(&transfer->written, ACCESS_WRITE, transfer->caller);
}

// Work that nothing has waited for runs after the last call.
static void on_program_ending(Listener *self G_GNUC_UNUSED, bool cleanly G_GNUC_UNUSED) {
    const uint32_t count = shared_state->checkpoint_count;
    if (recorder.phase == RECORDING && count > 0 &&
        (shared_state->checkpoints[count - 1].grid != 0 ||
         shared_state->transfer_count > recorder.assigned_transfers))
        step_on_host(false);
}

// A repeat that gives a finding a new message moves it, too.
static FindingRecord *finding_record_for(uint32_t number) {
    for (uint32_t i = 0; i < shared_state->finding_count; i++)
        if (shared_state->findings[i].number == number)
            return &shared_state->findings[i];
    return shared_state->finding_count < MOST_FINDINGS
               ? &shared_state->findings[shared_state->finding_count++]
               : NULL;
}

struct RunMoment {
    FindingRecord record;
};

// With no warp, it is the host's next stop.
static FindingRecord record_of_now(const Warp *warp, uint32_t lane) {
    FindingRecord record = {.time = recorder.phase == RECORDING ? shared_state->end - (warp != NULL)
                                                                : NEVER,
                            .calls = recorder.calls};
    if (warp)
        record.thread = thread_of(warp, lane);
    return record;
}

static const RunMoment *mark_moment(const Warp *warp, uint32_t lane) {
    return recorder.is_program
               ? g_memdup2(&(RunMoment){record_of_now(warp, lane)}, sizeof(RunMoment))
               : NULL;
}

static void on_finding(const CheckFinding *finding, uint32_t number) {
    FindingRecord *record = recorder.is_program ? finding_record_for(number) : NULL;
    if (!record)
        return;
    *record =
        finding->moment ? finding->moment->record : record_of_now(finding->warp, finding->lane);
    record->number = number;
    const ConcurrentAccess *concurrent = finding->concurrent;
    if (concurrent) {
        record->is_race = true;
        record->concurrent =
            (ReplayThread){concurrent->grid, concurrent->block, concurrent->thread};
        record->concurrent_kind = concurrent->kind;
        record->address = concurrent->address;
    }
}

// Neither a checkpoint nor a fork of the program's own adds to the history.
static void on_forked(void) {
    recorder.is_program = false;
    stop_recording();
}

static json_t *read_sources(void) {
    return mailbox_read(&shared_state->sources);
}

void recorder_attach(Findings *findings) {
    static Listener listener = {.region_created = on_region_created,
                                .region_ending = on_region_ending,
                                .region_handed_out = on_region_handed_out,
                                .transfer = on_transfer,
                                .program_ending = on_program_ending,
                                .decoding = on_decoding,
                                .task_started = on_task_started,
                                .task_ended = on_task_ended,
                                .grid_started = on_grid_started,
                                .child_launched = on_child_launched,
                                .block_started = on_block_started};
    if (!g_getenv(WIRE_CONTROL_VARIABLE))
        return;
    g_unsetenv(WIRE_CONTROL_VARIABLE);
    shared_state = shared_memory_new(sizeof *shared_state);
    recorder.first_call = replay_server_start();
    recorder.phase = NOT_YET;
    recorder.is_program = true;
    recorder.blocks_seen = g_hash_table_new(NULL, NULL);
    recorder.modules_seen = g_hash_table_new(NULL, NULL);
    recorder.launches = g_hash_table_new(NULL, NULL);
    tracker = (TrackerClient){&recorder.private_clock, NEVER, .stepped = on_step};
    pthread_atfork(NULL, NULL, on_forked);
    await_first_call();

    device.threads = 1;
    source_set_loader(read_sources);
    tracker_attach();
    listener_register(&listener);
    if (findings)
        findings_observe(findings, (FindingObserver){on_finding, mark_moment});
}
