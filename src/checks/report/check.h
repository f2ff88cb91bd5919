// What a check is made of.
#pragma once

#include "checks/report/describe.h"
#include "checks/report/findings.h"

// A check with state of its own has this as its first member.
typedef struct {
    Listener listener;
    Findings *findings;
} Check;

// Which of a region's shadows belongs to which check.
enum { SHADOW_WRITTEN, SHADOW_HISTORY };

#define CHECK(name) Check *name##_check_new(void);
#include "checks/checks.def"
#undef CHECK

static inline Check *check_new(Listener listener) {
    return g_memdup2(&(Check){.listener = listener}, sizeof(Check));
}

static inline Findings *findings_of(Listener *self) {
    return ((Check *)self)->findings;
}
