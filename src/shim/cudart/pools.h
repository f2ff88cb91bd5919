// Memory pools. Their allocations are like any others here, so a pool only counts the bytes in use.
#pragma once

#include "shim/core/shim.h"

// For every call that frees device memory. Returns that call's status.
Status pools_note_free(const void *pointer, Status status);
