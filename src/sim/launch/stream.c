#include "sim/launch/stream.h"

#include <fenv.h>

#include "sim/core/device.h"
#include "sim/core/schedule.h"

// The driver's queue is finite too: the host waits for the oldest work when it is full.
enum { MAX_QUEUED = 1024 };

// A piece of work, or with no `run` a wait for another stream.
typedef struct {
    StreamWork work;
    StreamPoint awaited;
    GHashTable *awaited_follows; // all that the awaited stream follows at that point
    GHashTable *followed_after;  // the same table, in the entry before that point; may be NULL
    uint64_t submitted_after;
    uint64_t submission;
    GThread *thread;
    gint returned;
} StreamEntry;

struct Stream {
    StreamKind kind;
    GQueue queue; // of Entry
    uint64_t finished;
    GHashTable *followed; // how far into each other stream its waits have reached; may be NULL
};

typedef enum { RUN_MARKERS, RUN_WITHOUT_WAITING, RUN_ALL, RUN_DEVICE_ONLY } RunMode;

static _Thread_local bool is_host_work_thread;
static const StreamObserver *stream_observer;

#define OBSERVE(event, ...) (stream_observer ? stream_observer->event(__VA_ARGS__) : (void)0)

void streams_observe(const StreamObserver *observer) {
    stream_observer = observer;
}

Stream *stream_new(StreamKind kind) {
    Stream *stream = g_new0(Stream, 1);
    stream->kind = kind;
    return stream;
}

StreamKind stream_kind(const Stream *stream) {
    return stream->kind;
}

static StreamPoint last_point(Stream *stream) {
    return (StreamPoint){stream, stream->finished + stream->queue.length};
}

static void *run_host_work(void *data) {
    StreamEntry *entry = data;
    is_host_work_thread = true;
    entry->work.run(entry->work.data);
    g_atomic_int_set(&entry->returned, TRUE);
    return NULL;
}

bool stream_follows(const Stream *stream, StreamPoint point) {
    return stream == point.stream ||
           (stream->followed &&
            GPOINTER_TO_SIZE(g_hash_table_lookup(stream->followed, point.stream)) >= point.count);
}

static void follow(void *other, void *count, void *data) {
    Stream *stream = data;
    if (!stream->followed)
        stream->followed = g_hash_table_new(NULL, NULL);
    if (!stream_follows(stream, (StreamPoint){other, GPOINTER_TO_SIZE(count)}))
        g_hash_table_insert(stream->followed, other, count);
}

static void notify_task_started(Stream *stream, const StreamEntry *entry) {
    Task task = {++device.tasks_started,
                 {stream, stream->finished + 1},
                 entry->submitted_after,
                 UINT64_MAX,
                 entry->submission};
    for (guint i = 0; i < device.streams->len; i++) {
        const StreamEntry *head = g_queue_peek_head(&((Stream *)device.streams->pdata[i])->queue);
        task.retired = MIN(task.retired, head->submitted_after);
    }
    OBSERVE(starting, stream);
    NOTIFY(task_started, &task);
}

static bool run_until(StreamPoint point, RunMode mode);

static bool run_wait(Stream *stream, const StreamEntry *entry, RunMode mode) {
    const StreamPoint awaited = entry->awaited;
    if (!run_until(awaited, mode))
        return false;
    follow(awaited.stream, GSIZE_TO_POINTER(awaited.count), stream);
    g_hash_table_foreach(entry->awaited_follows, follow, stream);
    g_hash_table_unref(entry->awaited_follows);
    return true;
}

static void copy_entry(void *other, void *count, void *followed_after) {
    g_hash_table_insert(followed_after, other, count);
}

// The host's thread may round another way, trap, or flush small numbers, as -ffast-math makes it.
static void run_on_device(const StreamWork *work) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    work->run(work->data);
    fesetenv(&hosts);
}

// Returns whether the entry is now finished.
static bool run_entry(Stream *stream, StreamEntry *entry, RunMode mode) {
    const StreamWork *work = &entry->work;
    if (!work->run)
        return run_wait(stream, entry, mode);
    if (work->kind == WORK_HOST && mode == RUN_DEVICE_ONLY)
        return !entry->thread;
    if (work->kind == WORK_HOST && (entry->thread || !device.fault)) {
        if (!entry->thread && mode != RUN_MARKERS)
            entry->thread = g_thread_new("host function", run_host_work, entry);
        if (mode != RUN_ALL && !g_atomic_int_get(&entry->returned))
            return false;
        g_thread_join(entry->thread);
    } else if (!device.fault) {
        if (work->kind == WORK_DEVICE && mode == RUN_MARKERS)
            return false;
        if (work->kind == WORK_DEVICE)
            notify_task_started(stream, entry);
        run_on_device(work);
        if (work->kind == WORK_DEVICE)
            NOTIFY(task_ended, stream);
    }
    return true;
}

static bool run_until(StreamPoint point, RunMode mode) {
    Stream *stream = point.stream;
    while (stream && stream->finished < point.count) {
        if (!run_entry(stream, g_queue_peek_head(&stream->queue), mode))
            return false;
        g_autofree StreamEntry *entry = g_queue_pop_head(&stream->queue);
        if (entry->followed_after && stream->followed)
            g_hash_table_foreach(stream->followed, copy_entry, entry->followed_after);
        g_clear_pointer(&entry->followed_after, g_hash_table_unref);
        if (entry->work.release)
            entry->work.release(entry->work.data);
        device.host_work_queued -= entry->work.kind == WORK_HOST;
        stream->finished++;
        OBSERVE(finished, stream);
        if (stream->queue.length == 0)
            g_ptr_array_remove(device.streams, stream);
    }
    return true;
}

static void enqueue(Stream *stream, StreamEntry entry) {
    if (stream->queue.length == 0)
        g_ptr_array_add(device.streams, stream);
    entry.submitted_after = device.tasks_started;
    g_queue_push_tail(&stream->queue, g_memdup2(&entry, sizeof entry));
}

void stream_wait(Stream *stream, StreamPoint point) {
    Stream *other = point.stream;
    if (!other || other == stream)
        return;
    OBSERVE(waiting, stream, point, other->finished < point.count);
    if (other->finished >= point.count)
        return;
    StreamEntry *last = g_queue_peek_nth(&other->queue, (guint)(point.count - other->finished - 1));
    if (!last->followed_after)
        last->followed_after = g_hash_table_new(NULL, NULL);
    enqueue(stream, (StreamEntry){.awaited = point,
                                  .awaited_follows = g_hash_table_ref(last->followed_after)});
}

static bool waits_implicitly(const Stream *stream, const Stream *other) {
    return (stream->kind == STREAM_LEGACY && other->kind == STREAM_BLOCKING) ||
           (stream->kind == STREAM_BLOCKING && other->kind == STREAM_LEGACY);
}

StreamPoint stream_end(Stream *stream) {
    for (guint i = 0; i < device.streams->len; i++)
        if (waits_implicitly(stream, device.streams->pdata[i]))
            stream_wait(stream, last_point(device.streams->pdata[i]));
    return last_point(stream);
}

void stream_submit(Stream *stream, StreamWork work) {
    const StreamPoint before = stream_end(stream);
    if (stream->queue.length >= MAX_QUEUED)
        stream_point_reach((StreamPoint){stream, before.count - MAX_QUEUED + 1});
    device.tasks_submitted += work.kind == WORK_DEVICE;
    device.host_work_queued += work.kind == WORK_HOST;
    OBSERVE(submitted, stream, work.kind);
    enqueue(stream, (StreamEntry){.work = work, .submission = device.tasks_submitted});
}

void stream_point_reach(StreamPoint point) {
    run_until(point, RUN_ALL);
    OBSERVE(host_waited, &point);
}

bool stream_point_poll(StreamPoint point) {
    if (run_until(point, RUN_MARKERS))
        return true;
    run_until(point, RUN_WITHOUT_WAITING);
    return false;
}

void streams_finish(void) {
    while (device.streams->len > 0)
        run_until(last_point(device.streams->pdata[schedule_stream(device.streams->len)]), RUN_ALL);
    OBSERVE(host_waited, NULL);
}

void streams_abandon(void) {
    while (device.streams->len > 0 &&
           run_until(last_point(device.streams->pdata[0]), RUN_DEVICE_ONLY))
        continue;
}

bool stream_is_host_work_thread(void) {
    return is_host_work_thread;
}
