#include "debugger/replay/replay.h"

#include <unistd.h>

#include "debugger/protocol/protocol.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/listing.h"
#include "debugger/replay/look.h"
#include "debugger/replay/message.h"
#include "debugger/replay/stop_condition.h"
#include "sim/core/device.h"

// A replay leaves a spare checkpoint every so many instants, and one where it looks unless it has
// come so short a way that a fork would cost more.
enum { SPARE_SPACING = 1 << 18, SHORT_WAY = 1 << 14 };

typedef struct {
    json_t *job; // NULL in the program
    Instant last_spare;
    Instant target; // where a search starts, or a look does

    // Of a search.
    Traps *traps;
    Instant until;
    Instant skipped; // only its accesses count
    bool wants_last;
    Catch caught;
    Instant caught_at;
} Replay;

static Replay replay;

static _Noreturn void finish(json_t *outcome) {
    letter_write(&board->outcome, outcome);
    _exit(0);
}

static _Noreturn void finish_search(void) {
    finish(json_pack("{so*}", "caught",
                     replay.caught.trap ? catch_to_json(&replay.caught, replay.caught_at) : NULL));
}

static void note(Catch caught, Instant instant) {
    if (!caught.trap)
        return;
    g_free(replay.caught.error);
    replay.caught = caught;
    replay.caught_at = instant;
    if (!replay.wants_last)
        finish_search();
}

static void on_touch(const Warp *warp, const Touch *touch) {
    note(traps_try_touch(replay.traps, warp, touch), *tracker.clock - 1);
    if (traps_need_every_step(replay.traps))
        tracker.alarm = 0;
}

static void search_at(const Step *step) {
    note(traps_try_pending(replay.traps, step), step->instant - 1);
    if (step->instant >= replay.until)
        finish_search();
    tracker.touched = on_touch;
    tracker.hears_lines = true;
    if (!traps_need_every_step(replay.traps))
        tracker.alarm = MIN(replay.until, replay.last_spare + SPARE_SPACING);
    if (step->warp && step->instant != replay.skipped)
        note(traps_try_step(replay.traps, step), step->instant);
}

static bool is_worth_a_spare(const Step *step) {
    const Instant way = step->instant - replay.last_spare;
    return way >= (!replay.traps && step->instant == replay.target ? SHORT_WAY : SPARE_SPACING);
}

// Memory that the host has registered may be a file's, which a kernel must not write to again.
static void detach_host_memory(void) {
    for (guint i = 0; i < device.memory.registered->len; i++) {
        Region *region = device.memory.registered->pdata[i];
        if (region->data == (uint8_t *)region->address)
            region->data = g_memdup2(region->data, region->size);
    }
}

static void take_up_job(const Step *step) {
    json_t *job = letter_read(&board->job);
    if (number_in(job, "request") == REQUEST_CODE)
        finish(listing_of_code());
    json_t *traps = json_object_get(job, "traps");
    replay = (Replay){
        .job = job,
        .last_spare = step->instant,
        .target = number_in(job, "from"),
        .traps = traps ? traps_new(traps, letter_read(&board->allocations)) : NULL,
        .until = number_in(job, "until"),
        .skipped = number_in(job, "skipped"),
        .wants_last = flag_in(job, "backwards"),
    };
    tracker.touched = NULL;
    tracker.hears_lines = false;
    if (step->block)
        detach_host_memory();
}

static void on_step(const Step *step) {
    if (is_worth_a_spare(step)) {
        replay.last_spare = step->instant;
        if (checkpoint_spare(step->instant) == FORK_WORKER)
            take_up_job(step);
    }
    tracker.alarm = MIN(replay.target, replay.last_spare + SPARE_SPACING);
    if (step->instant < replay.target)
        return;
    if (replay.traps) {
        search_at(step);
        return;
    }
    json_t *outcome = look_at(step, replay.job);
    if (outcome)
        finish(outcome);
}

void replay_begin(const Step *step) {
    tracker.stepped = on_step;
    worker_enter_replay();
    take_up_job(step);
    on_step(step);
}

void replay_end_task(void) {
    if (replay.traps)
        finish_search();
    if (replay.job)
        _exit(0);
}
