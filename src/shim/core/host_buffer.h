// The lifetime of pageable host memory whose address a graph keeps: a local variable lasts until
// its function returns, and a part of the heap until it is freed.
#pragma once

#include "sim/core/faults.h"
#include "wire/site.h"

typedef struct HostBuffer HostBuffer;

// Starts to follow the memory, which is alive during the current call.
HostBuffer *host_buffer_new(uint64_t address);
void host_buffer_free(HostBuffer *buffer);

// If the memory is known to be dead, notifies the listeners that the caller's copy uses it, and
// returns false. The buffer may be NULL.
bool host_buffer_check(const HostBuffer *buffer, AccessKind role, Caller caller);

// The `freeing` of a WireHostListener.
void host_buffers_note_free(void *block, const WireFrame *frame);
