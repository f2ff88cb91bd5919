// Runs queued work for a host that waits without a CUDA call: one that spins on mapped memory,
// sleeps, or blocks until a host function wakes it. That takes a thread of its own, since the work
// may in turn wait for the host.
#pragma once

#include <glib.h>
#include <stdbool.h>

// How many ticks may pass without a call before queued work is set going. A tick is a quarter of a
// second, and half as long each time that this has been needed.
typedef enum {
    SILENCE_ANY = 0,   // the host could not notice the work
    SILENCE_SHORT = 2, // it may be waiting unseen
    SILENCE_LONG = 32, // its waiting would very likely be seen
} Silence;

// Says that a call is returning.
void background_note_call(Silence allowed);

// Sets the work going now, and waits for it for at most `patience`.
void background_run(GTimeSpan patience);
