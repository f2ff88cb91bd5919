// What the tool and the program agree on. The events are described in docs/running.md.
#pragma once

#include <signal.h>

// Names the descriptor on which the program writes its events, one JSON object a line.
#define WIRE_DESCRIPTOR_VARIABLE "CUDALAB_WIRE_FD"

enum {
    WIRE_FORMAT = 1,

    // No event is longer than this, newline included.
    WIRE_LONGEST_EVENT = 16384,

    // After this many calls only failures are recorded, and only this many more of those.
    WIRE_RECORDED_CALLS = 10000,
    WIRE_RECORDED_LATE_FAILURES = 100,

    // Asks a program that is over a limit to say where it is, and end.
    WIRE_STOP_SIGNAL = SIGXCPU,
};
