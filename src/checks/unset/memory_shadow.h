// The unset bytes of regions. A byte is unset if nothing has written it, which written.h knows, or
// if an unset value was stored in it, which the region's shadow keeps.
#pragma once

#include "checks/memory/written.h"
#include "sim/base/unset.h"

typedef struct {
    ByteSet *stored;   // the bytes that hold an unset value; NULL until one has
    uint8_t *bits;     // for each of those bytes
    OriginId *origins; // for each word that has one

    HostSite filled;   // the last call that wrote to the region
    bool has_computed; // some origin has ever had ORIGIN_COMPUTED

    // An atomic whose result is unset, if that byte still has this origin.
    uint64_t atomic_offset;
    OriginId atomic_origin;
    SourcePlace atomic_place;
} MemoryShadow;

// Names the listener whose slot holds the shadows, and that must hear of accesses to them.
void memory_shadow_use_slot(const Listener *listener);

// NULL until memory_shadow_make. It lasts until memory_shadow_free.
MemoryShadow *memory_shadow_of(const Region *region);
MemoryShadow *memory_shadow_make(Region *region);
void memory_shadow_free(Region *region);

// The bytes that hold an unset value; NULL if none does.
ByteSet *memory_stored_unset(const Region *region);

// For a value of up to 8 bytes. The origin is 0 if all that is unset was never written.
Unset memory_unset(const Region *region, uint64_t offset, uint32_t size);
void memory_mark(Region *region, uint64_t offset, uint32_t size, Unset unset);
void memory_mark_set(const Region *region, uint64_t start, uint64_t end);

// The first of the bytes that holds a value worked out from an unset one; `end` if none does.
uint64_t memory_find_computed(const Region *region, uint64_t start, uint64_t end);
