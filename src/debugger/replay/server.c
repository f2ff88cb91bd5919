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

enum { NANOSECONDS_BETWEEN_GLANCES = 20000000, NANOSECONDS_PER_SECOND = 1000000000 };

static bool is_done_soon(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NANOSECONDS_BETWEEN_GLANCES;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec %= NANOSECONDS_PER_SECOND;
    return sem_timedwait(&board->job_done, &deadline) == 0;
}

// The tool says nothing while it waits for an answer, unless it has changed its mind.
static bool is_interrupted(void) {
    return poll(&(struct pollfd){WIRE_CONTROL_FD, POLLIN, 0}, 1, 0) > 0;
}

// Returns the outcome, which has "failed" if the worker died, was interrupted or went astray.
static json_t *run_job(json_t *job, Instant from) {
    Checkpoint *checkpoint = checkpoint_before(from);
    if (checkpoint->twin) {
        checkpoint = checkpoint->twin;
        from = checkpoint->instant;
    }
    json_object_set_new(job, "from", json_integer((json_int_t)from));
    letter_write(&board->job, json_incref(job));
    board->outcome.length = 0;
    checkpoint->used = ++board->uses;
    sem_post(&checkpoint->wanted);
    while (!is_done_soon()) {
        if (kill(checkpoint->pid, 0) < 0)
            _exit(0);
        const pid_t worker = board->worker;
        if (worker > 0 && is_interrupted())
            kill(worker, SIGKILL);
    }
    json_t *outcome = is_interrupted() ? NULL : letter_read(&board->outcome);
    return outcome ? outcome : json_pack("{sb}", "failed", true);
}

static json_t *search_deeds(const Traps *traps, const Checkpoint *checkpoint, bool backwards) {
    for (uint32_t i = 0; i < checkpoint->deed_count; i++) {
        const uint32_t index =
            checkpoint->first_deed + (backwards ? checkpoint->deed_count - 1 - i : i);
        const Catch caught = traps_try_deed(traps, &board->deeds[index]);
        if (caught.trap)
            return json_pack("{so}", "caught", catch_to_json(&caught, checkpoint->instant));
    }
    return json_object();
}

// Backwards, a replay yields the last of all that it catches, so the nearest stretch goes first.
static json_t *search_kernel(json_t *request, Instant from, Instant until) {
    json_t *outcome = json_object();
    while (from < until && json_object_size(outcome) == 0) {
        const Instant start =
            flag_in(request, "backwards") ? MAX(checkpoint_before(until - 1)->instant, from) : from;
        json_object_set_new(request, "until", json_integer((json_int_t)until));
        json_decref(outcome);
        outcome = run_job(request, start);
        until = start;
    }
    return outcome;
}

static json_t *search(json_t *request) {
    const Instant from = number_in(request, "from");
    const Instant until = MIN(number_in(request, "until"), board->end);
    const bool backwards = flag_in(request, "backwards");
    g_autoptr(Traps) traps = traps_new(json_object_get(request, "traps"), NULL);
    const uint32_t count = board->checkpoint_count;
    for (uint32_t i = 0; i < count; i++) {
        const Checkpoint *first = &board->checkpoints[backwards ? count - 1 - i : i];
        const Checkpoint *next = first + 1 < board->checkpoints + count ? first + 1 : NULL;
        const Instant start = MAX(first->instant, from);
        const Instant end = next ? MIN(next->instant, until) : until;
        if (start >= end ||
            (first->grid ? !traps_may_spring(traps, next) : start == number_in(request, "skipped")))
            continue;
        json_auto_t *outcome = first->grid ? search_kernel(request, start, end)
                                           : search_deeds(traps, first, backwards);
        if (json_object_size(outcome) > 0)
            return g_steal_pointer(&outcome);
    }
    return json_object();
}

// A block is brought in step from the round that `interval` names.
static json_t *look(json_t *request) {
    return run_job(
        request, number_in(request, json_object_get(request, "interval") ? "interval" : "instant"));
}

// Device code is loaded as it is needed, so the last checkpoint has the most.
static json_t *list_code(json_t *request) {
    return run_job(request, board->checkpoints[board->checkpoint_count - 1].instant);
}

static json_t *host_instant_to_json(const Checkpoint *checkpoint) {
    const Deed *deed = checkpoint->deed_count > 0
                           ? &board->deeds[checkpoint->first_deed + checkpoint->deed_count - 1]
                           : NULL;
    return json_pack("{sI sI sb sI ss* si}", "instant", (json_int_t)checkpoint->instant, "calls",
                     (json_int_t)checkpoint->calls, "is_call", checkpoint->is_call, "submitted",
                     (json_int_t)checkpoint->submitted, "api", deed ? deed->api : NULL, "site",
                     deed ? (int)deed->site : 0);
}

static json_t *list_host_instants(void) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < board->checkpoint_count; i++)
        if (board->checkpoints[i].grid == 0)
            json_array_append_new(list, host_instant_to_json(&board->checkpoints[i]));
    return list;
}

static json_t *list_grids(void) {
    json_t *list = json_array();
    for (const GridMark *grid = board->grids; grid < board->grids + board->grid_count; grid++)
        if (grid->instant < board->end)
            json_array_append_new(
                list, json_pack("{sI ss sI sI sI}", "number", (json_int_t)grid->serial, "kernel",
                                grid->kernel, "ticket", (json_int_t)grid->submission, "instant",
                                (json_int_t)grid->instant, "launched", (json_int_t)grid->launched));
    return list;
}

static json_t *list_sightings(void) {
    json_t *list = json_array();
    for (const Sighting *each = board->sightings; each < board->sightings + board->sighting_count;
         each++)
        json_array_append_new(
            list, json_pack("{si sI sI so so* sb sI}", "number", (int)each->number, "instant",
                            (json_int_t)each->instant, "calls", (json_int_t)each->calls, "thread",
                            thread_to_json(each->thread), "rival",
                            each->is_race ? thread_to_json(each->concurrent) : NULL, "rival_writes",
                            each->rival_kind != ACCESS_READ, "address", (json_int_t)each->address));
    return list;
}

// The first request, once the program has ended. A limit may have cut it off just before a
// checkpoint that its last instant needs.
static json_t *catalogue(json_t *request) {
    letter_write(&board->allocations, json_incref(json_object_get(request, "allocations")));
    letter_write(&board->sources, json_incref(json_object_get(request, "sources")));
    const uint32_t count = board->checkpoint_count;
    const Checkpoint *last = count > 0 ? &board->checkpoints[count - 1] : NULL;
    if (!last || last->grid == 0)
        board->end = last ? last->instant + 1 : 0;
    return json_pack("{sI sb so so so}", "end", (json_int_t)board->end, "is_full", board->is_full,
                     "host", list_host_instants(), "grids", list_grids(), "findings",
                     list_sightings());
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
                                                    [REQUEST_LOOK] = look};
    for (json_t *request = NULL; (request = receive(socket)); json_decref(request))
        send_new(handlers[number_in(request, "request")](request));
    _exit(0);
}

uint64_t archivist_start(void) {
    FILE *socket = fdopen(WIRE_CONTROL_FD, "r");
    json_auto_t *wishes = socket ? receive(socket) : NULL;
    if (!wishes)
        return NEVER;
    board->memory_cap = number_in(wishes, "memory_bytes");
    sem_init(&board->job_done, true, 0);
    if (fork_orphan(&board->archivist, WIRE_CONTROL_FD))
        serve(socket);
    send_new(json_pack("{si}", "archivist", board->archivist));
    (void)fclose(socket);
    return number_in(wishes, "first_call");
}
