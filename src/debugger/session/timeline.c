#include "debugger/session/timeline.h"

#include <string.h>

#include "run/result/source_map.h"
#include "wire/protocol.h"

json_t *thread_to_json(GridThread thread) {
    return json_pack("{sI s[III] sI}", "grid", (json_int_t)thread.grid, "block",
                     (json_int_t)thread.block[0], (json_int_t)thread.block[1],
                     (json_int_t)thread.block[2], "thread", (json_int_t)thread.rank);
}

void triple_from_json(const json_t *array, uint32_t triple[static 3]) {
    for (size_t axis = 0; axis < 3; axis++)
        triple[axis] = (uint32_t)json_integer_value(json_array_get(array, axis));
}

GridThread thread_from_json(const json_t *object) {
    GridThread thread = {number_in(object, "grid"), .rank = (uint32_t)number_in(object, "thread")};
    triple_from_json(json_object_get(object, "block"), thread.block);
    return thread;
}

Place site_from_json(const RunResult *run, const json_t *object) {
    const Place *place =
        g_hash_table_lookup(run->source_map->sites, GSIZE_TO_POINTER(number_in(object, "site")));
    return place ? *place : (Place){0};
}

bool same_block(GridThread a, GridThread b) {
    return a.grid == b.grid && memcmp(a.block, b.block, sizeof a.block) == 0;
}

static void read_host(Timeline *timeline, const json_t *list, RunResult *run) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const uint64_t number = number_in(entry, "calls");
        const bool is_listed = flag_in(entry, "is_call") && number > 0 &&
                               number <= MIN(run->calls->len, WIRE_RECORDED_CALLS);
        const HostEvent host = {number_in(entry, "instant"),
                                is_listed ? &g_array_index(run->calls, Call, number - 1) : NULL,
                                number,
                                number_in(entry, "submitted"),
                                run_result_intern(run, string_in(entry, "api")),
                                site_from_json(run, entry)};
        g_array_append_val(timeline->host, host);
    }
}

// A ticket numbers a piece of queued work. Its call is the first to return with that many queued.
static const Call *call_with_ticket(const Timeline *timeline, uint64_t ticket) {
    bool has_seen_call = false;
    for (guint i = 0; i < timeline->host->len; i++) {
        const HostEvent *host = &g_array_index(timeline->host, HostEvent, i);
        if (host->call && host->submitted >= ticket)
            return has_seen_call || host->call->kernel ? host->call : NULL;
        has_seen_call |= host->call != NULL;
    }
    return NULL;
}

static void read_grids(Timeline *timeline, const json_t *list, RunResult *run) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const HostEvent *before =
            timeline_host_after(timeline, number_in(entry, "instant"), BACKWARDS);
        const GridEntry grid = {
            .number = number_in(entry, "number"),
            .kernel = run_result_intern(run, string_in(entry, "kernel")),
            .is_child = number_in(entry, "launched") != 0,
            .launch = call_with_ticket(timeline, number_in(entry, "ticket")),
            .calls_before = before ? before->calls : 0,
            .first_time = number_in(entry, "instant"),
            .launch_time = number_in(entry, "launched"),
        };
        g_array_append_val(timeline->grids, grid);
    }
}

static void read_findings(Timeline *timeline, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const TimelineFinding record = {
            .number = (uint32_t)number_in(entry, "number"),
            .time = number_in(entry, "instant"),
            .calls = number_in(entry, "calls"),
            .thread = thread_from_json(json_object_get(entry, "thread")),
            .is_race = json_object_get(entry, "rival"),
            .earlier = thread_from_json(json_object_get(entry, "rival")),
            .earlier_writes = flag_in(entry, "rival_writes"),
            .address = number_in(entry, "address"),
        };
        g_array_append_val(timeline->findings, record);
    }
}

Timeline *timeline_new(const json_t *catalogue, RunResult *run) {
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){
        .end = number_in(catalogue, "end"),
        .is_full = flag_in(catalogue, "is_full"),
        .host = g_array_new(false, false, sizeof(HostEvent)),
        .grids = g_array_new(false, false, sizeof(GridEntry)),
        .findings = g_array_new(false, false, sizeof(TimelineFinding)),
    };
    read_host(timeline, json_object_get(catalogue, "host"), run);
    read_grids(timeline, json_object_get(catalogue, "grids"), run);
    read_findings(timeline, json_object_get(catalogue, "findings"));
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_array_unref(timeline->host);
    g_array_unref(timeline->grids);
    g_array_unref(timeline->findings);
    g_free(timeline);
}

// The index of the first host event that is not before `time`.
static guint host_from(const Timeline *timeline, uint64_t time) {
    guint low = 0;
    for (guint high = timeline->host->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(timeline->host, HostEvent, middle).time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const HostEvent *host_numbered(const Timeline *timeline, guint index) {
    return index < timeline->host->len ? &g_array_index(timeline->host, HostEvent, index) : NULL;
}

const HostEvent *timeline_host_at(const Timeline *timeline, uint64_t time) {
    const HostEvent *host = host_numbered(timeline, host_from(timeline, time));
    return host && host->time == time ? host : NULL;
}

const HostEvent *timeline_host_after(const Timeline *timeline, uint64_t time, Direction direction) {
    return host_numbered(timeline, direction == FORWARDS ? host_from(timeline, time + 1)
                                                         : host_from(timeline, time) - 1);
}

const GridEntry *timeline_grid(const Timeline *timeline, uint64_t number) {
    const GridEntry *grids = (const GridEntry *)timeline->grids->data;
    return timeline->grids->len > 0 && number - grids->number < timeline->grids->len
               ? &grids[number - grids->number]
               : NULL;
}

const TimelineFinding *timeline_finding(const Timeline *timeline, const Finding *finding) {
    for (guint i = 0; i < timeline->findings->len; i++)
        if (g_array_index(timeline->findings, TimelineFinding, i).number == finding->number)
            return &g_array_index(timeline->findings, TimelineFinding, i);
    return NULL;
}

const HostEvent *timeline_call(const Timeline *timeline, size_t index) {
    for (guint i = 0; i < timeline->host->len; i++) {
        const HostEvent *host = &g_array_index(timeline->host, HostEvent, i);
        if (host->calls > index)
            return i > 0 || (host->call && host->calls == index + 1) ? host : NULL;
    }
    return NULL;
}
