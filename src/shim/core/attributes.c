#include "shim/core/attributes.h"

#include "sim/base/h100.h"

static const int VALUES[] = {
#define ATTRIBUTE(name, number, value) [ATTRIBUTE_##name] = (value),
#include "shim/core/attributes.def"
#undef ATTRIBUTE
};

Status attribute_get(int *value, int attribute, int ordinal) {
    if (ordinal != 0)
        return cudaErrorInvalidDevice;
    if (attribute < 1 || (size_t)attribute >= G_N_ELEMENTS(VALUES))
        return cudaErrorInvalidValue;
    return SET_RESULT(value, VALUES[attribute]);
}

Status attribute_get_text(char *to, int size, const char *text, int ordinal) {
    if (ordinal != 0)
        return cudaErrorInvalidDevice;
    if (!to || size <= 0)
        return cudaErrorInvalidValue;
    g_strlcpy(to, text, (gsize)size);
    return cudaSuccess;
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

// The simulator enforces only the stack and heap limits. The others are stored to be read back.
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
    return kept ? SET_RESULT(value, *kept) : cudaErrorUnsupportedLimit;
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
    if (limit == LIMIT_STACK) {
        shim_synchronise(); // queued kernels keep the stack that they were launched with
        value = round_up(value, H100_STACK_GRANULE);
    }
    *kept = value;
    return cudaSuccess;
}

// Without machine code, the registers are given as the most that never limit occupancy.
KernelAttributes attributes_of_kernel(Kernel *kernel) {
    kernel->limit_is_known = true;
    const Cubin *cubin = program_cubin(kernel->function->unit->program);
    return (KernelAttributes){
        .shared_size = kernel->static_shared,
        .constant_size = cubin ? cubin->constant_size : 0,
        .local_size = kernel->local_size,
        .max_threads = kernel_max_threads(kernel),
        .registers = kernel->registers ? kernel->registers
                                       : registers_allowed(H100_THREADS_PER_MULTIPROCESSOR),
        .ptx_architecture = kernel->function->unit->module->architecture,
        .binary_architecture = H100_ARCHITECTURE,
        .max_dynamic_shared = kernel->max_dynamic_shared,
        .shared_carveout = kernel->carveout,
    };
}

Status attribute_get_occupancy(uint32_t *blocks, const Kernel *kernel, int threads, size_t shared) {
    return threads > 0 ? SET_RESULT(blocks, kernel_occupancy(kernel, (uint64_t)threads, shared))
                       : cudaErrorInvalidValue;
}

// Like the driver, this leaves out the shared memory that is reserved for each block.
Status attribute_get_spare_shared(size_t *size, const Kernel *kernel, int blocks, int threads) {
    if (blocks <= 0 || threads <= 0 ||
        (uint32_t)blocks > kernel_occupancy(kernel, (uint64_t)threads, 0))
        return cudaErrorInvalidValue;
    const uint32_t capacity =
        blocks == 1 ? H100_SHARED_PER_MULTIPROCESSOR : kernel_shared_capacity(kernel);
    const uint32_t share = capacity / (uint32_t)blocks / H100_SHARED_GRANULE * H100_SHARED_GRANULE;
    return SET_RESULT(size, MIN(share - kernel->static_shared, kernel->max_dynamic_shared));
}
