// A race checker with nothing left out for speed: a whole vector clock for each thread, and a list
// of every access. It listens to the same run as the real one.
#pragma once

#include "sim/core/hooks.h"

typedef enum { NO_RACE, ONLY_ACQUIRE_MISSING, RACE } NaiveVerdict;

// Registers one with the main worker. It starts afresh with each grid.
Listener *naive_attach(void);

// The worst race in a global region, or with NULL in any shared array.
NaiveVerdict naive_verdict(const Listener *naive, const Region *region);
