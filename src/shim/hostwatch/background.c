#include "shim/hostwatch/background.h"

#include <stdatomic.h>

#include "shim/core/shim.h"
#include "sim/launch/stream.h"

static const GTimeSpan LONGEST_TICK = G_TIME_SPAN_SECOND / 4;
static const GTimeSpan SHORTEST_TICK = G_TIME_SPAN_MILLISECOND / 10;

static struct {
    GThread *thread;
    _Atomic Silence allowed;
    atomic_uint silent_ticks;

    GMutex lock;
    GCond changed;
    uint64_t requested; // runs
    uint64_t done;
} background;

// As a query of each stream would. A host that is inside a call is seeing to the work itself.
static void set_going(void) {
    if (!shim_try_enter())
        return;
    g_autoptr(GPtrArray) streams = g_ptr_array_copy(device.streams, NULL, NULL);
    for (guint i = 0; i < streams->len; i++)
        stream_point_poll(stream_end(streams->pdata[i]));
    shim_leave(STATUS_RUNTIME, cudaSuccess);
}

// Returns the number of requests so far, once there is a new one or the host has been silent.
static uint64_t await_reason(GTimeSpan *tick) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&background.lock);
    while (background.requested == background.done) {
        const int64_t next_tick = g_get_monotonic_time() + *tick;
        if (!g_cond_wait_until(&background.changed, &background.lock, next_tick) &&
            background.allowed != SILENCE_ANY && ++background.silent_ticks == background.allowed) {
            *tick = MAX(*tick / 2, SHORTEST_TICK);
            break;
        }
    }
    return background.requested;
}

static void *serve(void *unused) {
    for (GTimeSpan tick = LONGEST_TICK;;) {
        const uint64_t requested = await_reason(&tick);
        set_going();
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&background.lock);
        background.done = requested;
        g_cond_broadcast(&background.changed);
    }
    return unused;
}

void background_note_call(Silence allowed) {
    background.silent_ticks = 0;
    background.allowed = allowed;
    if (allowed != SILENCE_ANY && !background.thread)
        background.thread = g_thread_new("background", serve, NULL);
}

void background_run(GTimeSpan patience) {
    const int64_t deadline = g_get_monotonic_time() + patience;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&background.lock);
    const uint64_t request = ++background.requested;
    g_cond_broadcast(&background.changed);
    while (background.done < request &&
           g_cond_wait_until(&background.changed, &background.lock, deadline))
        continue;
}
