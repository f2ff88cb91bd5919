#include "shim/attributes.h"

#include "sim/h100.h"

static const int VALUES[] = {
#define ATTRIBUTE(name, number, value) [ATTRIBUTE_##name] = (value),
#include "shim/attributes.def"
#undef ATTRIBUTE
};

Status attribute_get(int *value, int attribute, int ordinal) {
    if (ordinal != 0)
        return cudaErrorInvalidDevice;
    if (attribute < 1 || (size_t)attribute >= G_N_ELEMENTS(VALUES))
        return cudaErrorInvalidValue;
    return ANSWER(value, VALUES[attribute]);
}

enum {
    LIMIT_STACK,
    LIMIT_PRINTF,
    LIMIT_HEAP,
    LIMIT_SYNC_DEPTH,
    LIMIT_PENDING_LAUNCHES,
    LIMIT_L2_FETCH,
    LIMIT_L2_PERSISTING,
    LIMIT_COUNT
};

// Only the stack and the heap are ever short in the simulator. The rest are kept to be read back.
static uint64_t *limit_named(int limit) {
    static uint64_t others[LIMIT_COUNT] = {
        [LIMIT_PRINTF] = 8650752, [LIMIT_PENDING_LAUNCHES] = 2048, [LIMIT_L2_FETCH] = 64};
    if (limit < 0 || limit >= LIMIT_COUNT || limit == LIMIT_SYNC_DEPTH)
        return NULL;
    if (limit == LIMIT_STACK)
        return &device.stack_limit;
    return limit == LIMIT_HEAP ? &device.heap_limit : &others[limit];
}

Status attribute_get_limit(size_t *value, int limit) {
    const uint64_t *kept = limit_named(limit);
    return kept ? ANSWER(value, *kept) : cudaErrorUnsupportedLimit;
}

Status attribute_set_limit(int limit, size_t value) {
    uint64_t *kept = limit_named(limit);
    if (!kept)
        return cudaErrorUnsupportedLimit;
    // Every thread that the card can hold gets a stack.
    const uint64_t copies =
        limit == LIMIT_STACK ? H100_MULTIPROCESSORS * H100_THREADS_PER_MULTIPROCESSOR : 1;
    if (value > H100_MEMORY / copies)
        return cudaErrorMemoryAllocation;
    *kept = value;
    return cudaSuccess;
}
