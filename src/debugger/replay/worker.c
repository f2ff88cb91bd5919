#include "debugger/replay/worker.h"

#include <unistd.h>

#include "debugger/protocol/protocol.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/code_lines.h"
#include "debugger/replay/inspect_job.h"
#include "debugger/replay/message.h"
#include "debugger/replay/stop_condition.h"
#include "sim/core/device.h"

// A replay adds a temporary checkpoint every TEMPORARY_SPACING steps, and one at the time that it
// inspects, unless it has run so few steps that a fork would cost more.
enum { TEMPORARY_SPACING = 1 << 18, SHORT_REPLAY = 1 << 14 };

typedef struct {
    json_t *job; // NULL in the program
    ReplayTime last_checkpoint;
    ReplayTime target; // the time to inspect, or to search from

    // Of a search.
    StopConditions *conditions;
    ReplayTime until;
    ReplayTime skipped; // only its accesses count
    bool wants_last;
    StopHit hit;
    ReplayTime hit_time;
} ReplayWorker;

static ReplayWorker replay;

static _Noreturn void finish(json_t *outcome) {
    mailbox_write(&shared_state->outcome, outcome);
    _exit(0);
}

static _Noreturn void finish_search(void) {
    finish(json_pack("{so*}", "caught",
                     replay.hit.condition ? stop_hit_to_json(&replay.hit, replay.hit_time) : NULL));
}

static void note_hit(StopHit hit, ReplayTime time) {
    if (!hit.condition)
        return;
    g_free(replay.hit.error);
    replay.hit = hit;
    replay.hit_time = time;
    if (!replay.wants_last)
        finish_search();
}

static void on_access(const Warp *warp, const RecordedAccess *access) {
    note_hit(stop_conditions_match_access(replay.conditions, warp, access), *tracker.clock - 1);
    if (stop_conditions_need_every_step(replay.conditions))
        tracker.notify_from = 0;
}

static void search_at(const ReplayStep *step) {
    note_hit(stop_conditions_match_pending(replay.conditions, step), step->time - 1);
    if (step->time >= replay.until)
        finish_search();
    tracker.accessed = on_access;
    tracker.notify_lines = true;
    if (!stop_conditions_need_every_step(replay.conditions))
        tracker.notify_from = MIN(replay.until, replay.last_checkpoint + TEMPORARY_SPACING);
    if (step->warp && step->time != replay.skipped)
        note_hit(stop_conditions_match_step(replay.conditions, step), step->time);
}

static bool is_worth_a_checkpoint(const ReplayStep *step) {
    const ReplayTime distance = step->time - replay.last_checkpoint;
    return distance >=
           (!replay.conditions && step->time == replay.target ? SHORT_REPLAY : TEMPORARY_SPACING);
}

// Memory that the host has registered may be a file's, which a kernel must not write to again.
static void detach_host_memory(void) {
    for (guint i = 0; i < device.memory.registered->len; i++) {
        Region *region = device.memory.registered->pdata[i];
        if (region->data == (uint8_t *)region->address)
            region->data = g_memdup2(region->data, region->size);
    }
}

static void start_job(const ReplayStep *step) {
    json_t *job = mailbox_read(&shared_state->job);
    if (number_in(job, "request") == REQUEST_CODE)
        finish(code_lines_to_json());
    json_t *conditions = json_object_get(job, "traps");
    replay = (ReplayWorker){
        .job = job,
        .last_checkpoint = step->time,
        .target = number_in(job, "from"),
        .conditions =
            conditions ? stop_conditions_new(conditions, mailbox_read(&shared_state->allocations))
                       : NULL,
        .until = number_in(job, "until"),
        .skipped = number_in(job, "skipped"),
        .wants_last = flag_in(job, "backwards"),
    };
    tracker.accessed = NULL;
    tracker.notify_lines = false;
    if (step->block)
        detach_host_memory();
}

static void on_step(const ReplayStep *step) {
    if (is_worth_a_checkpoint(step)) {
        replay.last_checkpoint = step->time;
        if (checkpoint_add_temporary(step->time) == FORK_WORKER)
            start_job(step);
    }
    tracker.notify_from = MIN(replay.target, replay.last_checkpoint + TEMPORARY_SPACING);
    if (step->time < replay.target)
        return;
    if (replay.conditions) {
        search_at(step);
        return;
    }
    json_t *outcome = inspect_job_run(step, replay.job);
    if (outcome)
        finish(outcome);
}

void replay_worker_begin(const ReplayStep *step) {
    tracker.stepped = on_step;
    worker_enter_replay();
    start_job(step);
    on_step(step);
}

void replay_worker_end_task(void) {
    if (replay.conditions)
        finish_search();
    if (replay.job)
        _exit(0);
}
