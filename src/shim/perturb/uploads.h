// Remembers what the host has sent to the device, to tell a result that a kernel has worked out
// from an answer of the host's that a kernel has only passed along.
#pragma once

#include "sim/core/hooks.h"

// It lives for the rest of the run, and has to be given to listener_register.
Listener *uploads_listener_new(void);

// Whether `extent` holds, byte for byte, the whole of an upload that was read by the kernel that
// wrote it. An answer that is there only to be compared with is read by a later one.
bool uploads_are_echoed(Listener *uploads, const Extent *extent);
