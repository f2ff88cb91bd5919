#include "shim/queue.h"

#include "wire/report.h"

enum { HANDLE_LEGACY = 1, HANDLE_PER_THREAD = 2, FIRST_HANDLE = 0x1000, HANDLE_SPACING = 16 };
enum { STREAM_FLAG_NON_BLOCKING = 1 };
enum { EVENT_BLOCKING_SYNC = 1, EVENT_UNTIMED = 2, EVENT_INTERPROCESS = 4 };

typedef struct {
    uint32_t flags;
    Moment moment;
    uint64_t *time; // a box shared with the queued record; NULL if never recorded
} Event;

// Handles are numbers that are never used twice, so one that is destroyed stays invalid.
static struct {
    GHashTable *queues;
    GHashTable *events;
    uintptr_t issued;
    Queue legacy;
    bool explained_times;
} handles;

static void event_free(void *data) {
    Event *event = data;
    g_clear_pointer(&event->time, g_rc_box_release);
    g_free(event);
}

__attribute__((constructor)) static void make_tables(void) {
    handles.queues = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    handles.events = g_hash_table_new_full(NULL, NULL, NULL, event_free);
    handles.legacy.stream = stream_new(STREAM_LEGACY);
}

void queue_forget_handles(void) {
    g_hash_table_remove_all(handles.queues);
    g_hash_table_remove_all(handles.events);
}

static Status issue(void **handle, GHashTable *table, const void *object, size_t size) {
    *handle = (void *)(FIRST_HANDLE + HANDLE_SPACING * handles.issued++);
    g_hash_table_insert(table, *handle, g_memdup2(object, size));
    return cudaSuccess;
}

const Queue *queue_named(void *handle) {
    static _Thread_local Queue own;
    const uintptr_t number = (uintptr_t)handle;
    if (number == HANDLE_PER_THREAD || (number == 0 && shim_per_thread_default)) {
        if (!own.stream)
            own.stream = stream_new(STREAM_BLOCKING);
        return &own;
    }
    return number <= HANDLE_LEGACY ? &handles.legacy : g_hash_table_lookup(handles.queues, handle);
}

Status queue_create(void **handle, uint32_t flags, int32_t priority) {
    if (!handle || flags > STREAM_FLAG_NON_BLOCKING)
        return cudaErrorInvalidValue;
    const Queue queue = {stream_new(flags ? STREAM_NON_BLOCKING : STREAM_BLOCKING), flags,
                         CLAMP(priority, QUEUE_HIGHEST_PRIORITY, 0)};
    return issue(handle, handles.queues, &queue, sizeof queue);
}

Status queue_destroy(void *handle) {
    return g_hash_table_remove(handles.queues, handle) ? cudaSuccess
                                                       : cudaErrorInvalidResourceHandle;
}

static Status reach(Moment moment) {
    moment_reach(moment);
    return shim_sticky_status();
}

static Status query(Moment moment) {
    return moment_poll(moment) ? shim_sticky_status() : cudaErrorNotReady;
}

Status queue_synchronise(const Queue *queue) {
    return queue ? reach(stream_end(queue->stream)) : cudaErrorInvalidResourceHandle;
}

Status queue_query(const Queue *queue) {
    return queue ? query(stream_end(queue->stream)) : cudaErrorInvalidResourceHandle;
}

Status queue_call_host(const Queue *queue, void (*function)(void *), void *data,
                       GDestroyNotify release) {
    if (!queue || !function) {
        if (release)
            release(data);
        return queue ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
    }
    stream_submit(queue->stream, (Work){WORK_HOST, function, release, data});
    return cudaSuccess;
}

static Event *event_named(void *handle) {
    return g_hash_table_lookup(handles.events, handle);
}

Status queue_wait_for_event(const Queue *queue, void *event, uint32_t flags) {
    if (flags > 1)
        return cudaErrorInvalidValue;
    if (!queue || !event_named(event))
        return cudaErrorInvalidResourceHandle;
    stream_wait(queue->stream, event_named(event)->moment);
    return cudaSuccess;
}

Status event_create(void **handle, uint32_t flags) {
    const bool known = flags <= (EVENT_BLOCKING_SYNC | EVENT_UNTIMED | EVENT_INTERPROCESS);
    if (!handle || !known || (flags & (EVENT_INTERPROCESS | EVENT_UNTIMED)) == EVENT_INTERPROCESS)
        return cudaErrorInvalidValue;
    return issue(handle, handles.events, &(Event){.flags = flags}, sizeof(Event));
}

Status event_destroy(void *handle) {
    return g_hash_table_remove(handles.events, handle) ? cudaSuccess
                                                       : cudaErrorInvalidResourceHandle;
}

// Even with nothing between them, two events of a GPU's are a few microseconds apart.
static void note_time(void *time) {
    device.nanoseconds += 1000;
    *(uint64_t *)time = device.nanoseconds;
}

Status event_record(void *handle, const Queue *queue) {
    Event *event = event_named(handle);
    if (!event || !queue)
        return cudaErrorInvalidResourceHandle;
    g_clear_pointer(&event->time, g_rc_box_release);
    event->time = g_rc_box_new0(uint64_t);
    stream_submit(queue->stream,
                  (Work){WORK_MARKER, note_time, g_rc_box_release, g_rc_box_acquire(event->time)});
    event->moment = stream_end(queue->stream);
    return cudaSuccess;
}

Status event_synchronise(void *handle) {
    const Event *event = event_named(handle);
    return event ? reach(event->moment) : cudaErrorInvalidResourceHandle;
}

Status event_query(void *handle) {
    const Event *event = event_named(handle);
    return event ? query(event->moment) : cudaErrorInvalidResourceHandle;
}

static bool has_time(const Event *event) {
    return event && event->time && !(event->flags & EVENT_UNTIMED);
}

Status event_elapsed(float *milliseconds, void *start, void *end) {
    const Event *first = event_named(start);
    const Event *last = event_named(end);
    if (!milliseconds)
        return cudaErrorInvalidValue;
    if (!has_time(first) || !has_time(last))
        return cudaErrorInvalidResourceHandle;
    const Status started = event_query(start);
    const Status status = started == cudaSuccess ? event_query(end) : started;
    if (status != cudaSuccess)
        return status;

    if (!handles.explained_times)
        wire_report_note("Times between events are made up by the simulator, and are not a GPU's.");
    handles.explained_times = true;
    return ANSWER(milliseconds, (float)(int64_t)(*last->time - *first->time) / 1e6F);
}
