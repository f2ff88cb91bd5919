// A memory object is an allocation, a shared array or a variable. This finds the one at an address,
// with its name and type in the source.
#pragma once

#include "debugger/frames/eval_context.h"
#include "debugger/frames/locals.h"

typedef struct {
    const Region *region;  // NULL in a thread's local memory
    uint64_t address;      // 0 if the address is in or near nothing
    uint64_t size;         // in bytes
    char *name;            // NULL if it has none
    const DebugType *type; // a variable's, or an array of an allocation's elements; or NULL
    bool is_variable;
    bool is_hidden; // it is the compiler's or a library's
} MemoryObject;

// The object that the address is in or near, which may have been freed.
MemoryObject memory_object_at(const EvalContext *context, uint64_t address);
MemoryObject memory_object_of(const EvalContext *context, const Region *region);
void memory_object_clear(MemoryObject *object);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryObject, memory_object_clear)

// The object's region alone, which is quicker to find; or NULL.
const Region *eval_region_near(const EvalContext *context, uint64_t address);

// "shared", "device", "constant", "managed", "pinned", "heap" or "local"
const char *memory_object_space(const MemoryObject *object);

// Copies bytes as the context's thread would see them. They count as unwritten only if all of them
// are.
ValueProblem eval_read_memory(const EvalContext *context, uint64_t address, void *bytes,
                              uint64_t size);

// How many of a region's bytes have been written.
uint64_t region_written(const Region *region);

// The generic address of a function's variable in local memory, or 0 if it has none there.
uint64_t frame_address_of(const Frame *frame, const PtxVariable *variable);

static inline bool address_is_in(uint64_t window, uint64_t address) {
    return address - window < WINDOW_SIZE;
}
