#include "sim/launch/stream.h"

#include <fenv.h>

#include "sim/core/device.h"
#include "sim/core/schedule.h"

// The driver's queue is finite too: the host waits for the oldest work when it is full.
enum { MAX_QUEUED = 1024 };

// A piece of work, or with no `run` a wait for another stream.
typedef struct {
    Work work;
    Moment awaited;
    GHashTable *inherited; // all that the awaited stream follows at that moment
    GHashTable *bequest;   // the same table, in the entry before the moment; may be NULL
    uint64_t submitted_after;
    uint64_t ticket;
    GThread *thread;
    gint returned;
} Entry;

struct Stream {
    StreamKind kind;
    GQueue queue; // of Entry
    uint64_t finished;
    GHashTable *followed; // how far into each other stream its waits have reached; may be NULL
};

typedef enum { DRIVE_MARKERS, DRIVE_WITHOUT_WAITING, DRIVE_ALL, DRIVE_DEVICE_ONLY } Drive;

static _Thread_local bool is_host_work_thread;

Stream *stream_new(StreamKind kind) {
    Stream *stream = g_new0(Stream, 1);
    stream->kind = kind;
    return stream;
}

static Moment last_moment(Stream *stream) {
    return (Moment){stream, stream->finished + stream->queue.length};
}

static void *run_host_work(void *data) {
    Entry *entry = data;
    is_host_work_thread = true;
    entry->work.run(entry->work.data);
    g_atomic_int_set(&entry->returned, TRUE);
    return NULL;
}

bool stream_follows(const Stream *stream, Moment moment) {
    return stream == moment.stream ||
           (stream->followed &&
            GPOINTER_TO_SIZE(g_hash_table_lookup(stream->followed, moment.stream)) >= moment.count);
}

static void follow(void *other, void *count, void *data) {
    Stream *stream = data;
    if (!stream->followed)
        stream->followed = g_hash_table_new(NULL, NULL);
    if (!stream_follows(stream, (Moment){other, GPOINTER_TO_SIZE(count)}))
        g_hash_table_insert(stream->followed, other, count);
}

static void announce_task(Stream *stream, const Entry *entry) {
    Task task = {++device.tasks_started,
                 {stream, stream->finished + 1},
                 entry->submitted_after,
                 UINT64_MAX,
                 entry->ticket};
    for (guint i = 0; i < device.streams->len; i++) {
        const Entry *head = g_queue_peek_head(&((Stream *)device.streams->pdata[i])->queue);
        task.settled = MIN(task.settled, head->submitted_after);
    }
    ANNOUNCE(task_started, &task);
}

static bool drive_to(Moment moment, Drive drive);

static bool drive_wait(Stream *stream, const Entry *entry, Drive drive) {
    const Moment awaited = entry->awaited;
    if (!drive_to(awaited, drive))
        return false;
    follow(awaited.stream, GSIZE_TO_POINTER(awaited.count), stream);
    g_hash_table_foreach(entry->inherited, follow, stream);
    g_hash_table_unref(entry->inherited);
    return true;
}

static void bequeath(void *other, void *count, void *bequest) {
    g_hash_table_insert(bequest, other, count);
}

// The host's thread may round another way, trap, or flush small numbers, as -ffast-math makes it.
static void run_on_device(const Work *work) {
    fenv_t hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    work->run(work->data);
    fesetenv(&hosts);
}

// Returns whether the entry is now finished.
static bool drive_entry(Stream *stream, Entry *entry, Drive drive) {
    const Work *work = &entry->work;
    if (!work->run)
        return drive_wait(stream, entry, drive);
    if (work->kind == WORK_HOST && drive == DRIVE_DEVICE_ONLY)
        return !entry->thread;
    if (work->kind == WORK_HOST && (entry->thread || !device.fault)) {
        if (!entry->thread && drive != DRIVE_MARKERS)
            entry->thread = g_thread_new("host function", run_host_work, entry);
        if (drive != DRIVE_ALL && !g_atomic_int_get(&entry->returned))
            return false;
        g_thread_join(entry->thread);
    } else if (!device.fault) {
        if (work->kind == WORK_DEVICE && drive == DRIVE_MARKERS)
            return false;
        if (work->kind == WORK_DEVICE)
            announce_task(stream, entry);
        run_on_device(work);
        if (work->kind == WORK_DEVICE)
            ANNOUNCE(task_ended, stream);
    }
    return true;
}

static bool drive_to(Moment moment, Drive drive) {
    Stream *stream = moment.stream;
    while (stream && stream->finished < moment.count) {
        if (!drive_entry(stream, g_queue_peek_head(&stream->queue), drive))
            return false;
        g_autofree Entry *entry = g_queue_pop_head(&stream->queue);
        if (entry->bequest && stream->followed)
            g_hash_table_foreach(stream->followed, bequeath, entry->bequest);
        g_clear_pointer(&entry->bequest, g_hash_table_unref);
        if (entry->work.release)
            entry->work.release(entry->work.data);
        device.host_work_queued -= entry->work.kind == WORK_HOST;
        stream->finished++;
        if (stream->queue.length == 0)
            g_ptr_array_remove(device.streams, stream);
    }
    return true;
}

static void enqueue(Stream *stream, Entry entry) {
    if (stream->queue.length == 0)
        g_ptr_array_add(device.streams, stream);
    entry.submitted_after = device.tasks_started;
    g_queue_push_tail(&stream->queue, g_memdup2(&entry, sizeof entry));
}

void stream_wait(Stream *stream, Moment moment) {
    Stream *other = moment.stream;
    if (!other || other == stream || other->finished >= moment.count)
        return;
    Entry *last = g_queue_peek_nth(&other->queue, (guint)(moment.count - other->finished - 1));
    if (!last->bequest)
        last->bequest = g_hash_table_new(NULL, NULL);
    enqueue(stream, (Entry){.awaited = moment, .inherited = g_hash_table_ref(last->bequest)});
}

static bool waits_implicitly(const Stream *stream, const Stream *other) {
    return (stream->kind == STREAM_LEGACY && other->kind == STREAM_BLOCKING) ||
           (stream->kind == STREAM_BLOCKING && other->kind == STREAM_LEGACY);
}

Moment stream_end(Stream *stream) {
    for (guint i = 0; i < device.streams->len; i++)
        if (waits_implicitly(stream, device.streams->pdata[i]))
            stream_wait(stream, last_moment(device.streams->pdata[i]));
    return last_moment(stream);
}

void stream_submit(Stream *stream, Work work) {
    const Moment before = stream_end(stream);
    if (stream->queue.length >= MAX_QUEUED)
        moment_reach((Moment){stream, before.count - MAX_QUEUED + 1});
    device.tasks_submitted += work.kind == WORK_DEVICE;
    device.host_work_queued += work.kind == WORK_HOST;
    enqueue(stream, (Entry){.work = work, .ticket = device.tasks_submitted});
}

void moment_reach(Moment moment) {
    drive_to(moment, DRIVE_ALL);
}

bool moment_poll(Moment moment) {
    if (drive_to(moment, DRIVE_MARKERS))
        return true;
    drive_to(moment, DRIVE_WITHOUT_WAITING);
    return false;
}

void streams_finish(void) {
    while (device.streams->len > 0)
        moment_reach(last_moment(device.streams->pdata[schedule_stream(device.streams->len)]));
}

void streams_abandon(void) {
    while (device.streams->len > 0 &&
           drive_to(last_moment(device.streams->pdata[0]), DRIVE_DEVICE_ONLY))
        continue;
}

bool stream_is_host_work_thread(void) {
    return is_host_work_thread;
}
