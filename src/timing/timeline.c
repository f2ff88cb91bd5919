#include "timing/timeline.h"

#include "timing/engine.h"

typedef struct TimelineItem TimelineItem;

typedef struct {
    StreamKind kind;
    uint32_t number;     // 0 until it has a task to show, and for the default stream
    double time;         // when all that has been placed in it ends
    GArray *ends;        // of double: that time after each of its entries
    GQueue unfinished;   // of TimelineItem
    uint64_t blocked_in; // the last pass in which one of its items could not be placed
} StreamClock;

// One of a stream's entries, or a wait that needed none.
struct TimelineItem {
    StreamClock *stream;
    bool is_entry;
    bool has_run;
    bool in_graph;
    bool is_wait;
    StreamPoint awaited;
    double issued;
    TaskCost cost;
    TimelineEntry *entry; // may be NULL
};

static struct {
    const Card *card;
    void (*placed)(const TimelineEntry *entry);
    GHashTable *streams; // Stream to StreamClock
    uint32_t streams_numbered;
    GQueue unplaced; // of TimelineItem, in the order of issue
    uint64_t ready;  // how many of those have run
    uint64_t passes;
    TimelineItem *running;

    DeviceEngine engines[ENGINE_COUNT];
    DeviceEngine link;
    double legacy_end;
    double blocking_end;
    double end;

    double host;
    double issue_cost; // of a task
    bool in_graph;
} timeline;

static StreamClock *clock_of(const Stream *stream) {
    StreamClock *clock = g_hash_table_lookup(timeline.streams, stream);
    if (!clock) {
        clock = g_new(StreamClock, 1);
        *clock =
            (StreamClock){stream_kind(stream), .ends = g_array_new(FALSE, FALSE, sizeof(double))};
        g_hash_table_insert(timeline.streams, (void *)stream, clock);
    }
    return clock;
}

static double placed_time_at(StreamPoint point) {
    const GArray *ends = point.stream ? clock_of(point.stream)->ends : NULL;
    const uint64_t count = ends ? MIN(point.count, ends->len) : 0;
    return count > 0 ? g_array_index(ends, double, count - 1) : 0;
}

// The default stream and the blocking ones wait for each other.
static double ready_time(const TimelineItem *item) {
    const StreamKind kind = item->stream->kind;
    const double implied = kind == STREAM_LEGACY     ? timeline.blocking_end
                           : kind == STREAM_BLOCKING ? timeline.legacy_end
                                                     : 0;
    return MAX(MAX(item->stream->time, item->issued), implied);
}

// In a graph, the device starts each node itself.
static double setup_time(const TimelineItem *item) {
    const Curve *graph = &timeline.card->graph;
    const double node = graph->values[graph->count - 1] / graph->sizes[graph->count - 1];
    return item->in_graph ? MIN(item->cost.setup, node) : item->cost.setup;
}

static double place_task(const TimelineItem *item) {
    const TaskCost *cost = &item->cost;
    const double setup = setup_time(item);
    const double start = engine_book(&timeline.engines[cost->engine], ready_time(item) + setup,
                                     cost->duration, cost->share);
    const double link_end = engine_book(&timeline.link, start, cost->link, 1) + cost->link;
    const double end = MAX(start + cost->duration, link_end);
    StreamClock *stream = item->stream;
    if (item->entry) {
        if (stream->number == 0 && stream->kind != STREAM_LEGACY)
            stream->number = ++timeline.streams_numbered;
        item->entry->stream = stream->number;
        item->entry->issued = item->issued;
        item->entry->start = start - setup;
        item->entry->end = end;
        timeline.placed(item->entry);
    }
    return end;
}

static void place(const TimelineItem *item) {
    StreamClock *stream = item->stream;
    stream->time =
        item->is_wait ? MAX(stream->time, placed_time_at(item->awaited)) : place_task(item);
    if (item->is_entry)
        g_array_append_val(stream->ends, stream->time);
    if (stream->kind == STREAM_LEGACY)
        timeline.legacy_end = stream->time;
    if (stream->kind == STREAM_BLOCKING)
        timeline.blocking_end = MAX(timeline.blocking_end, stream->time);
    timeline.end = MAX(timeline.end, stream->time);
}

// Whatever an item waits for was issued before it, and has run if it has.
void timeline_flush(void) {
    timeline.passes++;
    uint64_t left = timeline.ready;
    for (GList *each = timeline.unplaced.head, *next = NULL; each && left > 0; each = next) {
        TimelineItem *item = each->data;
        next = each->next;
        left -= item->has_run;
        if (!item->has_run)
            item->stream->blocked_in = timeline.passes;
        if (item->stream->blocked_in == timeline.passes)
            continue;
        place(item);
        timeline.ready--;
        g_queue_delete_link(&timeline.unplaced, each);
        g_free(item->entry);
        g_free(item);
    }
}

double timeline_time_at(StreamPoint point) {
    timeline_flush();
    return placed_time_at(point);
}

double timeline_task_start(void) {
    timeline_flush();
    return timeline.running ? ready_time(timeline.running) : timeline.end;
}

void timeline_describe(TaskCost cost, const TimelineEntry *entry) {
    if (!timeline.running)
        return;
    timeline.running->cost = cost;
    timeline.running->entry = g_memdup2(entry, sizeof *entry);
}

// The streams' events

static void add_item(const Stream *stream, TimelineItem item) {
    item.stream = clock_of(stream);
    item.in_graph = timeline.in_graph;
    item.has_run = !item.is_entry;
    TimelineItem *copy = g_memdup2(&item, sizeof item);
    g_queue_push_tail(&timeline.unplaced, copy);
    if (item.is_entry)
        g_queue_push_tail(&item.stream->unfinished, copy);
    timeline.ready += item.has_run;
}

// Work takes a little longer to reach an idle device than the host takes to issue it.
static void on_submitted(const Stream *stream, WorkKind kind) {
    const Card *card = timeline.card;
    const bool is_marker = kind == WORK_MARKER;
    if (!timeline.in_graph)
        timeline.host += is_marker ? card->host_event : timeline.issue_cost;
    const double delay =
        is_marker ? 0 : MAX(card->launch_alone - card->host_launch - card->launch, 0);
    add_item(stream, (TimelineItem){.is_entry = true,
                                    .issued = timeline.host + delay,
                                    .cost.setup = is_marker ? card->event : card->launch});
}

static void on_waiting(const Stream *stream, StreamPoint awaited, bool is_entry) {
    add_item(stream, (TimelineItem){.is_entry = is_entry, .is_wait = true, .awaited = awaited});
}

static void on_starting(const Stream *stream) {
    timeline.running = g_queue_peek_head(&clock_of(stream)->unfinished);
}

static void on_finished(const Stream *stream) {
    TimelineItem *item = g_queue_pop_head(&clock_of(stream)->unfinished);
    item->has_run = true;
    timeline.ready++;
    timeline.running = NULL;
}

static void on_host_waited(const StreamPoint *point) {
    const Card *card = timeline.card;
    const double notice = MAX(card->host_event_and_wait - card->host_event - card->event, 0);
    timeline_flush();
    const double end = point ? placed_time_at(*point) : timeline.end;
    timeline.host = MAX(timeline.host + card->host_idle_wait, end + notice);
}

// The host

void timeline_host_worked(double nanoseconds) {
    timeline.host += nanoseconds;
}

void timeline_host_saw(StreamPoint point) {
    const double end = timeline_time_at(point);
    timeline.host = MAX(timeline.host, end);
}

void timeline_set_issue_cost(double nanoseconds) {
    timeline.issue_cost = nanoseconds;
}

void timeline_begin_graph(void) {
    timeline.host += timeline.card->host_graph_launch;
    timeline.in_graph = true;
}

void timeline_end_graph(void) {
    timeline.in_graph = false;
}

void timeline_attach(const Card *card, void (*placed)(const TimelineEntry *entry)) {
    static const StreamObserver observer = {on_submitted, on_waiting, on_starting, on_finished,
                                            on_host_waited};
    timeline.card = card;
    timeline.placed = placed;
    timeline.streams = g_hash_table_new(NULL, NULL);
    timeline.issue_cost = card->host_launch;
    streams_observe(&observer);
}
