#include "sim/core/worker_context.h"

Processor main_processor;
_Thread_local __attribute__((tls_model("initial-exec"))) Processor *processor = &main_processor;

void processor_init(void) {
    processor->frames = g_ptr_array_new_with_free_func(g_aligned_free);
    processor->spare_frames = g_ptr_array_new();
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
