#include "shim/core/host_buffer.h"

#include <malloc.h>
#include <stdatomic.h>

#include "sim/core/device.h"

// Every free looks through the watches, so there are few. Further buffers are taken to be alive.
enum { MAX_WATCHES = 64 };

// Any thread may free memory at any time, even inside the simulator, so a watch needs no lock.
typedef struct {
    _Atomic uint64_t address; // 0 if the watch is not in use
    atomic_bool is_freed;
    _Atomic HostSite freed_at;
} HeapWatch;

struct HostBuffer {
    uint64_t address;
    WireVariable variable;
    WireActivation activation; // of a local variable
    HeapWatch *watch;          // of what may be on the heap; or NULL
};

static HeapWatch watches[MAX_WATCHES];
static atomic_uint watches_in_use;

static HeapWatch *watch_heap(uint64_t address) {
    for (HeapWatch *watch = watches; watch < watches + MAX_WATCHES; watch++) {
        if (watch->address == 0) {
            watch->is_freed = false;
            watch->address = address;
            watches_in_use++;
            return watch;
        }
    }
    return NULL;
}

HostBuffer *host_buffer_new(uint64_t address) {
    const WireVariable variable = wire_locate_variable((const void *)address);
    const HostBuffer buffer = {address, variable, wire_locate_activation((const void *)address),
                               variable.instruction || variable.offset ? NULL
                                                                       : watch_heap(address)};
    return g_memdup2(&buffer, sizeof buffer);
}

void host_buffer_free(HostBuffer *buffer) {
    if (buffer->watch) {
        buffer->watch->address = 0;
        watches_in_use--;
    }
    g_free(buffer);
}

bool host_buffer_check(const HostBuffer *buffer, AccessKind role, Caller caller) {
    if (!buffer)
        return true;
    if (buffer->watch && buffer->watch->is_freed) {
        NOTIFY(hazard,
               &(ApiHazard){HAZARD_FREED_BUFFER, caller, buffer->watch->freed_at, .role = role});
        return false;
    }
    if (wire_activation_has_ended(&buffer->activation)) {
        NOTIFY(hazard, &(ApiHazard){HAZARD_RETURNED_BUFFER, caller, .role = role,
                                    .variable = buffer->variable});
        return false;
    }
    const WireVariable now = wire_locate_variable((const void *)buffer->address);
    if (now.instruction && now.offset == buffer->variable.offset)
        NOTIFY(hazard, &(ApiHazard){HAZARD_LOCAL_BUFFER, caller, .role = role,
                                    .variable = buffer->variable, .resumes_at = now.instruction});
    return true;
}

void host_buffers_note_free(void *block, const WireFrame *frame) {
    if (watches_in_use == 0)
        return;
    const size_t size = malloc_usable_size(block);
    for (HeapWatch *watch = watches; watch < watches + MAX_WATCHES; watch++)
        if (watch->address - (uintptr_t)block < size && !atomic_exchange(&watch->is_freed, true))
            watch->freed_at = wire_site_of_frame(frame);
}
