// Seals a lesson for a student pack: what is left lets an attempt be checked, and gives no repair
// away.
#pragma once

#include "lab/course/transcript.h"

typedef enum {
    HINTS_NONE,
    HINTS_GENTLE, // all but those that spell the repair out
    HINTS_ALL,
} HintPolicy;
