// Defines every entry point of one library, weakly, so that any program loads. Where a shim has no
// definition of its own, a call ends the run as unsupported.
#include "shim/core/shim.h"

#define ENTRY_POINT(name)                   \
    __attribute__((weak)) void name(void) { \
        shim_missing(#name);                \
    }
#include ENTRY_POINTS
