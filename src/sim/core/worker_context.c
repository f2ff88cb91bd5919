#include "sim/core/worker_context.h"

Processor main_processor;
_Thread_local __attribute__((tls_model("initial-exec"))) Processor *processor = &main_processor;

void processor_init(void) {
    processor->frames = g_ptr_array_new_with_free_func(g_aligned_free);
    processor->spare_frames = g_ptr_array_new();
}

void worker_require_main(void) {
    if (processor->speculator)
        processor->speculator->abort();
    processor->did_unrehearsable = true;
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
    if (processor->shadow_slots & 1U << listener->shadow_slot)
        g_error("two listeners have the shadow name '%s'", listener->shadow_name);
    processor->shadow_slots |= 1U << listener->shadow_slot;
}

static uint32_t append(Listener **listeners, Listener *listener) {
    uint32_t count = 0;
    while (listeners[count])
        count++;
    g_assert(count < MAX_LISTENERS);
    listeners[count] = listener;
    return count;
}

void device_listen(Listener *listener) {
    append(processor->listeners, listener);
    if (listener->shadow_name)
        assign_shadow_slot(listener);
    if (listener->stepping)
        processor->stepper = listener;
    if (listener->ran)
        append(processor->ran_listeners, listener);
    if (listener->access) {
        listener->access_bit = 1U << append(processor->access_listeners, listener);
        processor->access_bits |= listener->access_bit;
    }
}

void processor_dismiss_judges(void) {
    for (Listener *const *each = processor->access_listeners; *each; each++)
        if (!(*each)->keeps_record)
            processor->access_bits &= ~(*each)->access_bit;
}
