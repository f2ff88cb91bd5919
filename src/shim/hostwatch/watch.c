#include "shim/hostwatch/watch.h"

#include <pthread.h>
#include <stdatomic.h>

#include "shim/hostwatch/background.h"
#include "shim/hostwatch/guard.h"
#include "sim/core/device.h"
#include "sim/launch/stream.h"
#include "wire/call.h"

enum {
    STEPS_PER_INSTRUCTION = 512,
    INSTRUCTION_SLOTS = 4093, // those that share a slot share their steps
    MAX_TOUCHES = 1 << 15,
    RECENT_TOUCHES = 16,  // among which a repeat is recognised
    REPEATS_OF_POLL = 64, // reads in a row that touch nothing new
    PAGES_PER_STEP = 4,   // a copy's two ends may each cross a boundary
    SAMPLES_PER_BUFFER = 64,

    // In the guards' microseconds. Once it is spent, only calls from new places are watched.
    ALLOWANCE = 200000,
    COST_OF_FAULT = 10,
};

// Work is given longer when the host reads than when it writes, perhaps what the work waits for.
static const GTimeSpan PATIENCE[] = {
    [ACCESS_READ] = 2 * G_TIME_SPAN_SECOND, [ACCESS_WRITE] = 100 * G_TIME_SPAN_MILLISECOND};

// The handlers of faults allocate nothing. They take this lock and never the simulator's, which
// another thread may hold while its kernel waits for this one.
static struct {
    GRecMutex lock;
    HostAccess touches[MAX_TOUCHES]; // not yet announced
    uint32_t touch_count;
    bool has_touches;
    uint16_t steps[INSTRUCTION_SLOTS];
    bool polls[INSTRUCTION_SLOTS];
    uint64_t faults;

    // As of the last call.
    _Atomic uint64_t submitted;
    atomic_bool host_work_is_queued;
    bool is_raised;
    uint64_t shared_regions;
    GHashTable *sites; // the set of calls that have been watched
} watch;

static _Thread_local struct {
    uintptr_t open_pages[PAGES_PER_STEP];
    uint32_t open_count;
    uint32_t repeats;
    uint64_t slept_after; // what had been submitted when it last slept
} thread;

#define WITH_LOCK g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&watch.lock)

static HostAccess *find_recent(const HostAccess *touch) {
    for (uint32_t i = watch.touch_count;
         i-- > watch.touch_count - MIN(watch.touch_count, RECENT_TOUCHES);) {
        HostAccess *other = &watch.touches[i];
        if (other->region == touch->region && other->offset == touch->offset &&
            other->site == touch->site && other->kind == touch->kind)
            return other;
    }
    return NULL;
}

// A host function may wait for the program's threads, and so order them before any later work.
static void note(HostAccess touch) {
    if (watch.host_work_is_queued || watch.touch_count == MAX_TOUCHES)
        return;
    HostAccess *same = find_recent(&touch);
    *(same ? same : &watch.touches[watch.touch_count++]) = touch;
    watch.has_touches = true;
}

static HostAccess touch_at(const Guard *guard, uintptr_t address, const WireTouch *cause) {
    return (HostAccess){guard->region,
                        address - guard->region->address,
                        cause->write ? ACCESS_WRITE : ACCESS_READ,
                        cause->site,
                        watch.submitted,
                        thread.slept_after == watch.submitted};
}

static bool may_step(uintptr_t instruction) {
    uint16_t *steps = &watch.steps[instruction % INSTRUCTION_SLOTS];
    return *steps < STEPS_PER_INSTRUCTION && ++*steps;
}

// Notes the touch, and returns whether the host seems to be waiting for the work. Reading one place
// again and again is how it does so, and no race.
static bool note_or_await(HostAccess touch, uintptr_t instruction) {
    bool *polls = &watch.polls[instruction % INSTRUCTION_SLOTS];
    if (*polls && touch.kind == ACCESS_READ)
        return true;
    HostAccess *same = touch.kind == ACCESS_READ ? find_recent(&touch) : NULL;
    thread.repeats = same ? thread.repeats + 1 : 0;
    if (!same || (thread.repeats < REPEATS_OF_POLL && !touch.after_sleep)) {
        note(touch);
        return touch.after_sleep;
    }
    const HostAccess *first =
        &watch.touches[watch.touch_count - MIN(watch.touch_count, RECENT_TOUCHES)];
    for (HostAccess *each = watch.touches + watch.touch_count; each-- > first;)
        if (each->kind == ACCESS_READ && each->site == touch.site)
            *each = watch.touches[--watch.touch_count];
    thread.repeats = 0;
    return *polls = true;
}

static WireVerdict let_through(const WireTouch *touch, bool *awaits) {
    WITH_LOCK;
    Guard *guard = guard_find(touch->address, 1);
    if (!guard)
        return WIRE_FAULT_FATAL;
    if (!guard->raised)
        return WIRE_FAULT_MENDED;
    watch.faults++;
    *awaits = note_or_await(touch_at(guard, touch->address, touch), touch->instruction);
    if (*awaits)
        watch.steps[touch->instruction % INSTRUCTION_SLOTS] = 0;

    // The C library goes on to hand what it has looked at to the operating system, as puts does.
    if (!wire_is_in_program(touch->instruction) || thread.open_count == PAGES_PER_STEP ||
        !may_step(touch->instruction)) {
        guard_give_up(guard, touch->address);
        return WIRE_FAULT_MENDED;
    }
    guard_open(guard, touch->address, 1);
    thread.open_pages[thread.open_count++] = touch->address;
    return WIRE_FAULT_STEP;
}

static bool is_free_to_wait(void) {
    return !wire_current_call() && !stream_is_host_work_thread();
}

WireVerdict watch_fault(const WireTouch *touch) {
    bool awaits = false;
    const WireVerdict verdict = let_through(touch, &awaits);
    if (awaits && is_free_to_wait())
        background_run(PATIENCE[touch->write ? ACCESS_WRITE : ACCESS_READ]);
    return verdict;
}

void watch_stepped(void) {
    WITH_LOCK;
    while (thread.open_count > 0) {
        const uintptr_t address = thread.open_pages[--thread.open_count];
        const Guard *guard = guard_find(address, 1);
        if (guard)
            guard_close(guard, address, 1);
    }
}

bool watch_lend(uintptr_t buffer, size_t size) {
    if (!guard_may_cover(buffer))
        return false;
    WITH_LOCK;
    Guard *guard = guard_find(buffer, size);
    if (guard) {
        guard->loans++;
        guard_open(guard, buffer, size);
    }
    return guard;
}

void watch_take_back(const WireTouch *used, size_t size) {
    WITH_LOCK;
    Guard *guard = guard_find(used->address, size);
    if (!guard || guard->loans == 0)
        return;
    guard->loans--;
    const size_t spacing = used->size / SAMPLES_PER_BUFFER + 1;
    for (size_t offset = 0; guard->raised && offset < used->size; offset += spacing)
        if (region_holds(guard->region, used->address + offset, 1))
            note(touch_at(guard, used->address + offset, used));
    if (may_step(used->instruction))
        guard_close(guard, used->address, size);
    else
        guard_lower(guard);
}

// A sleep alone sets no kernel going, as the host may not yet have written what that waits for.
void watch_sleeping(void) {
    thread.slept_after = watch.submitted;
    if (watch.host_work_is_queued && is_free_to_wait())
        background_run(PATIENCE[ACCESS_WRITE]);
}

bool watch_has_touches(void) {
    return watch.has_touches;
}

static void announce_touches(void) {
    for (uint32_t i = 0; i < watch.touch_count; i++)
        NOTIFY(host_accessed, &watch.touches[i]);
    watch.touch_count = 0;
}

static void on_region_created(Listener *self G_GNUC_UNUSED, Region *region) {
    if (!region_is_host_visible(region))
        return;
    WITH_LOCK;
    watch.shared_regions++;
    guard_add(region);
}

static void on_region_ending(Listener *self G_GNUC_UNUSED, Region *region) {
    if (!region_is_host_visible(region))
        return;
    WITH_LOCK;
    watch.shared_regions--;
    guard_remove(region);
    announce_touches();
}

static void lower(void) {
    guards_lower();
    watch.is_raised = false;
}

static void on_task_started(Listener *self G_GNUC_UNUSED, const Task *task G_GNUC_UNUSED) {
    WITH_LOCK;
    lower();
    announce_touches();
}

static bool is_worth_watching(void) {
    if (!watch.sites)
        watch.sites = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(watch.sites, GUINT_TO_POINTER(wire_current_site())) ||
           guards_cost() + watch.faults * COST_OF_FAULT < ALLOWANCE;
}

static void guard_queued_work(bool has_submitted) {
    WITH_LOCK;
    if ((has_submitted || !watch.is_raised) && is_worth_watching() && wire_hears_faults()) {
        guards_raise();
        watch.is_raised = true;
    }
}

static void rest(void) {
    WITH_LOCK;
    lower();
    watch.touch_count = 0;
    watch.has_touches = false;
}

static void on_call_returning(Listener *self G_GNUC_UNUSED,
                              const ApiFailure *failure G_GNUC_UNUSED) {
    const bool has_submitted = watch.submitted != device.tasks_submitted;
    watch.submitted = device.tasks_submitted;
    watch.host_work_is_queued = device.host_work_queued > 0;

    Silence allowed = SILENCE_ANY;
    if (watch.shared_regions > 0 && device.streams->len > 0 && !device.fault) {
        guard_queued_work(has_submitted);
        allowed = watch.is_raised ? SILENCE_LONG : SILENCE_SHORT;
    } else if (watch.is_raised || watch.has_touches) {
        rest();
    }
    background_note_call(watch.host_work_is_queued ? SILENCE_SHORT : allowed);
}

// No work ever runs in a child process, and the thread that holds the lock may not be there.
static void on_forked(void) {
    watch.lock = (GRecMutex){0};
    watch.host_work_is_queued = false;
    rest();
}

Listener *watch_listener(void) {
    static Listener listener = {.region_created = on_region_created,
                                .region_ending = on_region_ending,
                                .task_started = on_task_started,
                                .call_returning = on_call_returning};
    pthread_atfork(NULL, NULL, on_forked);
    return &listener;
}
