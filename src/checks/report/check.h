// What a check is made of. A check is a listener in a file of its own, which ends with
// DEFINE_CHECK, and a line in checks/checks.def.
#pragma once

#include "checks/report/describe.h"
#include "checks/report/findings.h"

// A check with state of its own has this as its first member.
typedef struct {
    Listener listener;
    Findings *findings;
} Check;

// Begins the function that makes a check, which checks.c finds by the name in checks.def.
#define DEFINE_CHECK(name)         \
    Check *name##_check_new(void); \
    Check *name##_check_new(void)

static inline Check *check_new(Listener listener) {
    return g_memdup2(&(Check){.listener = listener}, sizeof(Check));
}

static inline Findings *findings_of(Listener *self) {
    return ((Check *)self)->findings;
}
