// Numbers the instructions that touch memory, so that an epoch can say which one it came from, and
// knows the idioms in which a race does no harm.
#pragma once

#include "sim/core/warp.h"

typedef enum { STRENGTH_PLAIN, STRENGTH_VOLATILE, STRENGTH_ATOMIC } Strength;

typedef struct {
    SourcePlace place;
    Strength strength;
    bool in_library;      // the instruction is one of CUDA's headers', whose races are deliberate
    bool sets_flag;       // a store of a value that is the same for every thread of the grid
    bool swaps;           // an atomic exchange or compare-and-swap, as takes a lock
    bool precedes_atomic; // a load that an atomic on the same address has been seen to follow
} AccessSite;

typedef struct {
    GArray *sites;   // of Site
    GArray *numbers; // of uint32_t, by sites_index; 0 if it has no site yet
} Sites;

// One call into CUDA's headers may stand for both a cp.async and an atomic, which are two sites.
static inline guint sites_index(const Instruction *instruction, MemoryOrder order) {
    return 2 * instruction->serial + (order != ORDER_WEAK);
}

void sites_init(Sites *sites);

// The site of the instruction that the warp is on; 0 if there are too many to number.
uint32_t sites_number(Sites *sites, const Warp *warp);

// Like sites_number but quicker, for a plain read whose site has a number already; otherwise 0.
static inline uint32_t sites_plain_read(const Sites *sites, const Access *access) {
    const Instruction *instruction = access->warp->instruction;
    const guint index = sites_index(instruction, ORDER_WEAK);
    if (access->kind != ACCESS_READ || access->is_builtin ||
        instruction->memory.order != ORDER_WEAK || index >= sites->numbers->len)
        return 0;
    return g_array_index(sites->numbers, uint32_t, index);
}

// The pointer is good until another site is numbered.
static inline AccessSite *sites_at(const Sites *sites, uint32_t number) {
    return &g_array_index(sites->sites, AccessSite, number);
}
