// What the tracer knows about one entry point, worked out at the first call to it.
#pragma once

#include "trace/launches.h"
#include "trace/signatures.h"
#include "wire/status.h"

typedef struct {
    void *function;  // the next library's
    const char *api; // as the source spells it: no _v2, no _ptsz
    StatusFamily family;
    bool recorded;                  // it returns a status, and the source calls it by name
    const CallSignature *signature; // NULL if its arguments are not recorded
    const LaunchHook *hook;         // NULL unless it launches a kernel or helps to name one
} Route;

// The route lasts as long as the program.
const Route *route_find(uint32_t entry_point);
