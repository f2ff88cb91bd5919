// Streams: queues of work that runs at the latest moment that CUDA allows. If a launch ran at once,
// a missing synchronisation would never show.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Stream Stream;

// The point in a stream after its first `count` pieces of work. With no stream it is always past.
typedef struct {
    Stream *stream;
    uint64_t count;
} StreamPoint;

typedef enum {
    WORK_DEVICE, // skipped once the device has a fault
    WORK_MARKER, // takes no time, as recording an event does
    WORK_HOST,   // runs in a thread of its own, as it may wait for the program's other threads
} WorkKind;

typedef struct {
    WorkKind kind;
    void (*run)(void *data);
    GDestroyNotify release; // called whether or not the work ran; may be NULL
    void *data;
} StreamWork;

// A piece of the device's work, as it starts. Tasks are numbered from 1 in the order that they run.
// Since they run only when the host waits, the host had waited for all that came before a task was
// submitted.
typedef struct Task {
    uint64_t serial;
    StreamPoint end;
    uint64_t submitted_after; // the last task before it was submitted
    uint64_t retired;         // the last task before anything that is still queued was submitted
    uint64_t submission;      // counts from 1 in the order of submission
} Task;

typedef enum {
    STREAM_LEGACY,   // the default stream, which waits for every blocking stream
    STREAM_BLOCKING, // and which they wait for
    STREAM_NON_BLOCKING,
} StreamKind;

// A stream lasts as long as the process, since a StreamPoint may refer to it.
Stream *stream_new(StreamKind kind);

StreamKind stream_kind(const Stream *stream);

void stream_submit(Stream *stream, StreamWork work);

// Makes the stream's later work wait for the point.
void stream_wait(Stream *stream, StreamPoint point);

// The point after all that the stream, and whatever it must wait for, has been given so far.
StreamPoint stream_end(Stream *stream);

// Whether the stream's running task is bound to follow a point that came after it was submitted.
bool stream_follows(const Stream *stream, StreamPoint point);

// Runs the work up to the point, and no more.
void stream_point_reach(StreamPoint point);

// Answers a query. Work that is found unfinished is started, so that a polling loop ends.
bool stream_point_poll(StreamPoint point);

void streams_finish(void);

// For the end of the program: runs the device's work, but no more of the program's own functions.
void streams_abandon(void);

bool stream_is_host_work_thread(void);

// What the time model is told. A stream's entries are its pieces of work and its waits, and they
// finish in the order that they came.
typedef struct {
    void (*submitted)(const Stream *stream, WorkKind kind);
    // A wait needs no entry if the work that it waits for has run.
    void (*waiting)(const Stream *stream, StreamPoint awaited, bool is_entry);
    void (*starting)(const Stream *stream); // its oldest entry, which is work for the device
    void (*finished)(const Stream *stream);
    void (*host_waited)(const StreamPoint *point); // NULL for all the streams
} StreamObserver;

// There is one observer at most. It must come before any work does, and last as long as the
// process.
void streams_observe(const StreamObserver *observer);
