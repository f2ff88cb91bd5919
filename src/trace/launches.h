// Recognises the calls that launch a kernel, and follows those that tell which kernel a handle is.
#pragma once

#include "trace/machine.h"
#include "wire/call.h"

// Either function may be NULL.
typedef struct {
    const char *api;
    void (*before)(const Registers *registers, WireCall *call);
    void (*after)(const Registers *registers); // only if the call succeeded
} LaunchHook;

// NULL for a call that has nothing to do with launches.
const LaunchHook *launch_hook_find(const char *api);
