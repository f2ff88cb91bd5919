#include "timing/engine.h"

#include <math.h>

// Returns `start` if the work fits there, and otherwise the next time at which it might.
static double next_try(const DeviceEngine *engine, double start, double duration, double share) {
    double first_end = INFINITY;
    double taken = 0;
    for (const Booking *each = engine->bookings; each < engine->bookings + REMEMBERED_BOOKINGS;
         each++) {
        if (each->end > start && each->start < start + duration) {
            taken += each->share;
            first_end = fmin(first_end, each->end);
        }
    }
    return taken > 0 && taken + share > 1 ? first_end : start;
}

double engine_book(DeviceEngine *engine, double ready, double duration, double share) {
    if (duration <= 0)
        return ready;
    double start = ready;
    while (start < engine->free_from) {
        const double next = next_try(engine, start, duration, share);
        if (next <= start)
            break;
        start = next;
    }
    engine->bookings[engine->count++ % REMEMBERED_BOOKINGS] =
        (Booking){start, start + duration, share};
    engine->free_from = fmax(engine->free_from, start + duration);
    return start;
}
