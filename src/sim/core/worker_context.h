// What one host thread needs in order to run blocks. The main worker's listeners are notified of
// everything, in order. Any other worker is speculative: it runs blocks ahead of their turn, with
// listeners of its own for shared memory.
#pragma once

#include "sim/core/hooks.h"

typedef struct ValueTracker ValueTracker;

enum { MAX_LISTENERS = 48 };

// What a speculative worker does in place of anything whose effect would reach outside its block.
typedef struct {
    // Takes the place of notifying listeners of an access to global memory, and of doing a store.
    void (*log_access)(const Access *access);

    // Abandons the block, which the main worker will run in its turn. It does not return.
    void (*abort)(void);
} Speculator;

typedef struct {
    // Each list ends with NULL. The most frequent events have lists of their own.
    Listener *listeners[MAX_LISTENERS + 1];
    Listener *ran_listeners[MAX_LISTENERS + 1];
    Listener *access_listeners[MAX_LISTENERS + 1];
    Listener *stepper;        // or NULL
    Listener *local_listener; // or NULL
    ValueTracker *tracker;    // or NULL
    uint32_t access_bits;     // those of all the access listeners
    uint32_t shadow_slots;    // a bit for each slot that one of its listeners has

    PatternCache patterns;
    GPtrArray *frames;       // every one that it has made
    GPtrArray *spare_frames; // for each function, a chain of those that are not in use
    Speculator *speculator;  // NULL in the main worker
    bool needed_main;        // worker_require_main has been called since this was last cleared
} WorkerContext;

extern WorkerContext main_worker;

// This thread's worker.
extern _Thread_local __attribute__((tls_model("initial-exec"))) WorkerContext *worker;

#define NOTIFY(event, ...) NOTIFY_LIST(worker->listeners, event, __VA_ARGS__)
#define NOTIFY_LIST(listeners, event, ...)                       \
    do {                                                         \
        for (Listener *const *each = (listeners); *each; each++) \
            if ((*each)->event)                                  \
                (*each)->event(*each, __VA_ARGS__);              \
    } while (0)

static inline void notify_access(const Access *access) {
    Listener *const *listeners = worker->access_listeners;
    FOR_ACTIVE_LANES(index, worker->access_bits & ~access->region->unsubscribed)
        listeners[index]->access(listeners[index], access);
}

// Sets up this thread's worker, which must be all zeros.
void worker_init(void);

// Comes before whatever only the main worker may do, such as an atomic, a printf or a finding. In
// any other worker it does not return.
void worker_require_main(void);

// Adds a listener to this thread's worker, and gives it a shadow slot if it has a `shadow_name`.
void listener_register(Listener *listener);

// In a replay the findings are known already. From here on, only the listeners that are
// `needed_in_replay` are notified of accesses, and unset values are not followed.
void worker_enter_replay(void);
