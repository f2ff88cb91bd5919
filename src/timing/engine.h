// One part of the card that streams compete for, such as a copy engine, and when it is busy.
#pragma once

#include <stdint.h>

enum { REMEMBERED_BOOKINGS = 128 };

typedef struct {
    double start;
    double end;
    double share;
} Booking;

// All zeros is an idle engine.
typedef struct {
    Booking bookings[REMEMBERED_BOOKINGS]; // the latest, in a ring
    uint64_t count;
    double free_from;
} DeviceEngine;

// Books the first time from `ready` on at which `share` of the engine is free for `duration`, and
// returns when that starts.
double engine_book(DeviceEngine *engine, double ready, double duration, double share);
