#include "debugger/replay/server.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "debugger/protocol/protocol.h"
#include "debugger/replay/checkpoint.h"
#include "debugger/replay/message.h"
#include "debugger/replay/stop_condition.h"

enum { POLL_NANOSECONDS = 20000000, NANOSECONDS_PER_SECOND = 1000000000 };

static bool is_done_soon(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += POLL_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec %= NANOSECONDS_PER_SECOND;
    return sem_timedwait(&shared_state->job_done, &deadline) == 0;
}

// While the tool waits for a reply, it writes only to interrupt the request.
static bool is_interrupted(void) {
    return poll(&(struct pollfd){WIRE_CONTROL_FD, POLLIN, 0}, 1, 0) > 0;
}

// Returns the outcome, which has "failed" if the worker died, was interrupted or missed its target.
static json_t *run_job(json_t *job, ReplayTime from) {
    Checkpoint *checkpoint = checkpoint_before(from);
    if (checkpoint->equivalent) {
        checkpoint = checkpoint->equivalent;
        from = checkpoint->time;
    }
    json_object_set_new(job, "from", json_integer((json_int_t)from));
    mailbox_write(&shared_state->job, json_incref(job));
    shared_state->outcome.length = 0;
    checkpoint->used = ++shared_state->uses;
    sem_post(&checkpoint->wanted);
    while (!is_done_soon()) {
        if (kill(checkpoint->pid, 0) < 0)
            _exit(0);
        const pid_t worker = shared_state->worker;
        if (worker > 0 && is_interrupted())
            kill(worker, SIGKILL);
    }
    json_t *outcome = is_interrupted() ? NULL : mailbox_read(&shared_state->outcome);
    return outcome ? outcome : json_pack("{sb}", "failed", true);
}

static json_t *search_transfers(const StopConditions *conditions, const Checkpoint *checkpoint,
                                bool backwards) {
    for (uint32_t i = 0; i < checkpoint->transfer_count; i++) {
        const uint32_t index =
            checkpoint->first_transfer + (backwards ? checkpoint->transfer_count - 1 - i : i);
        const StopHit hit =
            stop_conditions_match_transfer(conditions, &shared_state->transfers[index]);
        if (hit.condition)
            return json_pack("{so}", "caught", stop_hit_to_json(&hit, checkpoint->time));
    }
    return json_object();
}

// Backwards, a replay gives the last of its hits, so the latest interval between checkpoints is
// searched first.
static json_t *search_kernel(json_t *request, ReplayTime from, ReplayTime until) {
    json_t *outcome = json_object();
    while (from < until && json_object_size(outcome) == 0) {
        const ReplayTime start =
            flag_in(request, "backwards") ? MAX(checkpoint_before(until - 1)->time, from) : from;
        json_object_set_new(request, "until", json_integer((json_int_t)until));
        json_decref(outcome);
        outcome = run_job(request, start);
        until = start;
    }
    return outcome;
}

static json_t *search(json_t *request) {
    const ReplayTime from = number_in(request, "from");
    const ReplayTime until = MIN(number_in(request, "until"), shared_state->end);
    const bool backwards = flag_in(request, "backwards");
    g_autoptr(StopConditions) conditions =
        stop_conditions_new(json_object_get(request, "traps"), NULL);
    const uint32_t count = shared_state->checkpoint_count;
    for (uint32_t i = 0; i < count; i++) {
        const Checkpoint *first = &shared_state->checkpoints[backwards ? count - 1 - i : i];
        const Checkpoint *next = first + 1 < shared_state->checkpoints + count ? first + 1 : NULL;
        const ReplayTime start = MAX(first->time, from);
        const ReplayTime end = next ? MIN(next->time, until) : until;
        if (start >= end || (first->grid ? !stop_conditions_may_match(conditions, next)
                                         : start == number_in(request, "skipped")))
            continue;
        json_auto_t *outcome = first->grid ? search_kernel(request, start, end)
                                           : search_transfers(conditions, first, backwards);
        if (json_object_size(outcome) > 0)
            return g_steal_pointer(&outcome);
    }
    return json_object();
}

// A block is brought in step from the round that `interval` names.
static json_t *inspect(json_t *request) {
    return run_job(
        request, number_in(request, json_object_get(request, "interval") ? "interval" : "instant"));
}

// Device code is loaded as it is needed, so the last checkpoint has the most.
static json_t *list_code(json_t *request) {
    return run_job(request, shared_state->checkpoints[shared_state->checkpoint_count - 1].time);
}

static json_t *host_stop_to_json(const Checkpoint *checkpoint) {
    const TransferRecord *transfer =
        checkpoint->transfer_count > 0
            ? &shared_state->transfers[checkpoint->first_transfer + checkpoint->transfer_count - 1]
            : NULL;
    return json_pack("{sI sI sb sI ss* si}", "instant", (json_int_t)checkpoint->time, "calls",
                     (json_int_t)checkpoint->calls, "is_call", checkpoint->is_call, "submitted",
                     (json_int_t)checkpoint->submitted, "api", transfer ? transfer->api : NULL,
                     "site", transfer ? (int)transfer->site : 0);
}

static json_t *list_host_stops(void) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < shared_state->checkpoint_count; i++)
        if (shared_state->checkpoints[i].grid == 0)
            json_array_append_new(list, host_stop_to_json(&shared_state->checkpoints[i]));
    return list;
}

static json_t *list_grids(void) {
    json_t *list = json_array();
    for (const GridRecord *grid = shared_state->grids;
         grid < shared_state->grids + shared_state->grid_count; grid++)
        if (grid->time < shared_state->end)
            json_array_append_new(
                list, json_pack("{sI ss sI sI sI}", "number", (json_int_t)grid->serial, "kernel",
                                grid->kernel, "ticket", (json_int_t)grid->submission, "instant",
                                (json_int_t)grid->time, "launched", (json_int_t)grid->launched));
    return list;
}

static json_t *list_findings(void) {
    json_t *list = json_array();
    for (const FindingRecord *each = shared_state->findings;
         each < shared_state->findings + shared_state->finding_count; each++)
        json_array_append_new(
            list,
            json_pack("{si sI sI so so* sb sI}", "number", (int)each->number, "instant",
                      (json_int_t)each->time, "calls", (json_int_t)each->calls, "thread",
                      thread_to_json(each->thread), "rival",
                      each->is_race ? thread_to_json(each->concurrent) : NULL, "rival_writes",
                      each->concurrent_kind != ACCESS_READ, "address", (json_int_t)each->address));
    return list;
}

// The first request, once the program has ended. A limit may have cut it off just before a
// checkpoint that its last step needs.
static json_t *catalogue(json_t *request) {
    mailbox_write(&shared_state->allocations, json_incref(json_object_get(request, "allocations")));
    mailbox_write(&shared_state->sources, json_incref(json_object_get(request, "sources")));
    const uint32_t count = shared_state->checkpoint_count;
    const Checkpoint *last = count > 0 ? &shared_state->checkpoints[count - 1] : NULL;
    if (!last || last->grid == 0)
        shared_state->end = last ? last->time + 1 : 0;
    return json_pack("{sI sb so so so}", "end", (json_int_t)shared_state->end, "is_full",
                     shared_state->is_full, "host", list_host_stops(), "grids", list_grids(),
                     "findings", list_findings());
}

static json_t *receive(FILE *socket) {
    g_autofree char *line = NULL;
    json_t *request = NULL;
    for (size_t size = 0; !request && getline(&line, &size, socket) > 0;)
        request = json_loads(line, 0, NULL);
    return request;
}

static void send_new(json_t *message) {
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    dprintf(WIRE_CONTROL_FD, "%s\n", text);
    json_decref(message);
}

static _Noreturn void serve(FILE *socket) {
    static json_t *(*const handlers[])(json_t *) = {[REQUEST_CATALOGUE] = catalogue,
                                                    [REQUEST_CODE] = list_code,
                                                    [REQUEST_SEARCH] = search,
                                                    [REQUEST_INSPECT] = inspect};
    for (json_t *request = NULL; (request = receive(socket)); json_decref(request))
        send_new(handlers[number_in(request, "request")](request));
    _exit(0);
}

uint64_t replay_server_start(void) {
    FILE *socket = fdopen(WIRE_CONTROL_FD, "r");
    json_auto_t *settings = socket ? receive(socket) : NULL;
    if (!settings)
        return NEVER;
    shared_state->memory_cap = number_in(settings, "memory_bytes");
    sem_init(&shared_state->job_done, true, 0);
    if (fork_orphan(&shared_state->server, WIRE_CONTROL_FD))
        serve(socket);
    send_new(json_pack("{si}", "archivist", shared_state->server));
    (void)fclose(socket);
    return number_in(settings, "first_call");
}
