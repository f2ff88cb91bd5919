// Why an attempt does not pass, in a student's words.
#pragma once

#include "run/result/result.h"

typedef enum {
    FLAW_NONE,
    FLAW_BUILD,
    FLAW_CALL,
    FLAW_FINDING,
    FLAW_ENDING,
    FLAW_OUTPUT,
    FLAW_BUDGET,
    FLAW_UNTRIED,        // the case was left out, after another ran out of time
    FLAW_IDLE_DEVICE,    // the device does none of the work, or next to none
    FLAW_IGNORED_DEVICE, // the output does not come from the device's results
    FLAW_NO_CHECK,       // the program no longer notices wrong results
    // These two are not the student's.
    FLAW_UNSUPPORTED,
    FLAW_LESSON,
} Flaw;

typedef struct {
    Flaw flaw;
    char *reason; // whole sentences, which the ruling owns; NULL with FLAW_NONE
    Place place;  // its file is the run's or the lesson's; none if no one line is to blame
} Ruling;

#define NO_FLAW ((Ruling){FLAW_NONE, NULL, {NULL, 0}})
#define NOWHERE ((Place){NULL, 0})

Ruling ruling_new(Flaw flaw, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);

// "failed-call", as JSON has it. The string is static.
const char *flaw_name(Flaw flaw);
