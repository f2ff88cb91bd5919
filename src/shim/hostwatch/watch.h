// Sees what host code does to managed, pinned and registered memory while work is queued, and
// announces it before that work runs.
//
// The memory is protected meanwhile. A fault names one byte that the host really touches; the
// instruction then runs alone with the page open, and the page is closed again. That takes
// microseconds, so each instruction is followed only so far, and after that just its first touch of
// some pages is seen. What is announced is therefore a sample: it may miss, but never errs.
#pragma once

#include "sim/core/hooks.h"
#include "wire/host.h"

// It must hear of each event before the checks do, and after any listener that changes memory.
Listener *watch_listener(void);

// Whether the host has touched anything while the work that is now queued was.
bool watch_has_touches(void);

// The parts of a WireHostListener.
WireVerdict watch_fault(const WireTouch *touch);
void watch_stepped(void);
bool watch_lend(uintptr_t buffer, size_t size);
void watch_take_back(const WireTouch *used, size_t size);
void watch_sleeping(void);
