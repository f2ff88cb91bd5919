#include "sim/core/worker_context.h"

#include "sim/core/frame.h"

WorkerContext main_worker;
_Thread_local __attribute__((tls_model("initial-exec"))) WorkerContext *worker = &main_worker;

void worker_init(void) {
    worker->frames = g_ptr_array_new_with_free_func(frame_free);
    worker->spare_frames = g_ptr_array_new();
}

void worker_require_main(void) {
    if (worker->speculator)
        worker->speculator->abort();
    worker->needed_main = true;
}

// Slot 0 is never given out, so that a listener which has asked for none reaches no one's data.
static uint32_t shadow_slot_named(const char *name) {
    static GMutex lock;
    static const char *names[SHADOW_SLOTS];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (uint32_t slot = 1; slot < SHADOW_SLOTS; slot++) {
        if (!names[slot])
            names[slot] = name;
        if (g_str_equal(names[slot], name))
            return slot;
    }
    g_error("no shadow slot is left for '%s'; raise SHADOW_SLOTS", name);
}

static void assign_shadow_slot(Listener *listener) {
    listener->shadow_slot = shadow_slot_named(listener->shadow_name);
    if (worker->shadow_slots & 1U << listener->shadow_slot)
        g_error("two listeners have the shadow name '%s'", listener->shadow_name);
    worker->shadow_slots |= 1U << listener->shadow_slot;
}

static uint32_t append(Listener **listeners, Listener *listener) {
    uint32_t count = 0;
    while (listeners[count])
        count++;
    g_assert(count < MAX_LISTENERS);
    listeners[count] = listener;
    return count;
}

void listener_register(Listener *listener) {
    append(worker->listeners, listener);
    if (listener->shadow_name)
        assign_shadow_slot(listener);
    if (listener->stepping)
        worker->stepper = listener;
    if (listener->local_access)
        worker->local_listener = listener;
    if (listener->ran)
        append(worker->ran_listeners, listener);
    if (listener->access) {
        listener->access_bit = 1U << append(worker->access_listeners, listener);
        worker->access_bits |= listener->access_bit;
    }
}

void worker_enter_replay(void) {
    worker->tracker = NULL;
    worker->local_listener = NULL;
    for (Listener *const *each = worker->access_listeners; *each; each++)
        if (!(*each)->needed_in_replay)
            worker->access_bits &= ~(*each)->access_bit;
}
