// What lies at an address, and what the source calls it: an allocation, a shared array or a
// variable.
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
} Area;

// The one that the address is in or near, which may be freed.
Area area_at(const Viewpoint *viewpoint, uint64_t address);
Area area_of(const Viewpoint *viewpoint, const Region *region);
void area_clear(Area *area);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Area, area_clear)

// The area's region alone, which is quicker to find; or NULL.
const Region *area_region_near(const Viewpoint *viewpoint, uint64_t address);

// "shared", "device", "constant", "managed", "pinned", "heap" or "local"
const char *area_space(const Area *area);

// Copies bytes as the viewpoint's thread would see them. They are in doubt only if all are.
Doubt area_peek(const Viewpoint *viewpoint, uint64_t address, void *bytes, uint64_t size);

// How many of a region's bytes have been written.
uint64_t region_written(const Region *region);

// The generic address of a function's variable in local memory, or 0 if it has none there.
uint64_t frame_address_of(const Frame *frame, const PtxVariable *variable);

static inline bool address_is_in(uint64_t window, uint64_t address) {
    return address - window < WINDOW_SIZE;
}
