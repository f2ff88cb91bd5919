// cuRAND's host API. NVIDIA's own library has generators that run on the host and give the same
// sequences as the device's, so this does not replace it. It is preloaded in front of that library,
// makes each device generator a host one, and delivers the numbers in their stream's order.
#include <dlfcn.h>
#include <string.h>

#include "shim/core/capture.h"
#include "shim/core/context.h"
#include "wire/call.h"

typedef enum {
    CURAND_STATUS_SUCCESS = 0,
    CURAND_STATUS_ALLOCATION_FAILED = 102,
    CURAND_STATUS_LAUNCH_FAILURE = 201,
    CURAND_STATUS_PREEXISTING_FAILURE = 202,
} RandomStatus;

// NVIDIA's definition of a function that has the same type as one here.
#define NVIDIA_FUNCTION(name, like) ((__typeof__(like) *)dlsym(RTLD_NEXT, #name))

static GHashTable *streams; // of the generators that the program takes for the device's

__attribute__((constructor)) static void make_table(void) {
    streams = g_hash_table_new(NULL, NULL);
}

// The tracer does not follow cuRAND, so a call says for itself where it came from.
#define ENTER()                                                             \
    WireCall call = {.api = __func__, .frame = __builtin_frame_address(0)}; \
    wire_set_current_call(&call);                                           \
    shim_enter();                                                           \
    context_start_runtime()

static RandomStatus leave(RandomStatus status) {
    shim_leave(STATUS_RUNTIME, cudaSuccess);
    wire_set_current_call(NULL);
    return status;
}

RandomStatus curandCreateGenerator(void **generator, int kind) {
    ENTER();
    const RandomStatus status =
        NVIDIA_FUNCTION(curandCreateGeneratorHost, curandCreateGenerator)(generator, kind);
    if (status == CURAND_STATUS_SUCCESS)
        g_hash_table_insert(streams, *generator, NULL);
    return leave(status);
}

RandomStatus curandDestroyGenerator(void *generator) {
    ENTER();
    g_hash_table_remove(streams, generator);
    return leave(NVIDIA_FUNCTION(curandDestroyGenerator, curandDestroyGenerator)(generator));
}

RandomStatus curandSetStream(void *generator, void *stream) {
    ENTER();
    if (g_hash_table_contains(streams, generator))
        g_hash_table_insert(streams, generator, stream);
    return leave(NVIDIA_FUNCTION(curandSetStream, curandSetStream)(generator, NULL));
}

RandomStatus curandCreatePoissonDistribution(void) {
    ENTER();
    shim_unsupported(__func__);
}

// Numbers on their way to the device.
typedef struct {
    Rows to;
    Caller caller;
    _Alignas(16) uint8_t numbers[];
} PendingNumbers;

static void write_numbers(void *data) {
    const PendingNumbers *pending = data;
    g_auto(RowsMapping) mapping = transfer_map(pending->to, ACCESS_WRITE, pending->caller);
    if (mapping.data)
        memcpy(mapping.data, pending->numbers, pending->to.width);
}

// NULL if the host has too little memory.
static PendingNumbers *pending_new(const void *to, size_t count, size_t size) {
    const uint64_t total = rows_span((Rows){0, size, size, count});
    PendingNumbers *pending = total < G_MAXSSIZE ? g_try_malloc(sizeof *pending + total) : NULL;
    if (pending)
        *pending = (PendingNumbers){rows_flat((uint64_t)to, total), shim_caller()};
    return pending;
}

// Takes ownership of the numbers, which have been generated with this status.
static RandomStatus submit_numbers(const void *generator, PendingNumbers *pending,
                                   RandomStatus status) {
    const Queue *queue = queue_from_handle(g_hash_table_lookup(streams, generator));
    if (queue && capture_includes(queue))
        shim_unsupported("cuRAND's host API during a stream capture");
    if (status == CURAND_STATUS_SUCCESS && (device.fault || !queue))
        status = device.fault ? CURAND_STATUS_PREEXISTING_FAILURE : CURAND_STATUS_LAUNCH_FAILURE;
    if (status != CURAND_STATUS_SUCCESS || pending->to.width == 0) {
        g_free(pending);
        return status;
    }
    return queue_submit(queue, (StreamWork){WORK_DEVICE, write_numbers, g_free, pending}) ==
                   cudaSuccess
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_LAUNCH_FAILURE;
}

// The body of an entry point that fills `to`. The arguments are those from the count on.
#define GENERATE(name, ...)                                                                      \
    if (!is_device_generator(generator))                                                         \
        return NVIDIA_FUNCTION(name, name)(generator, to, __VA_ARGS__);                          \
    ENTER();                                                                                     \
    PendingNumbers *pending = pending_new(to, count, sizeof *to);                                \
    return leave(pending ? submit_numbers(generator, pending,                                    \
                                          NVIDIA_FUNCTION(name, name)(                           \
                                              generator, (void *)pending->numbers, __VA_ARGS__)) \
                         : CURAND_STATUS_ALLOCATION_FAILED)

static bool is_device_generator(const void *generator) {
    shim_enter();
    const bool found = g_hash_table_contains(streams, generator);
    shim_leave(STATUS_RUNTIME, cudaSuccess);
    return found;
}

#define PLAIN(name, Number)                                        \
    RandomStatus name(void *generator, Number *to, size_t count) { \
        GENERATE(name, count);                                     \
    }

#define NORMAL(name, Number)                                                                      \
    RandomStatus name(void *generator, Number *to, size_t count, Number mean, Number deviation) { \
        GENERATE(name, count, mean, deviation);                                                   \
    }

PLAIN(curandGenerate, uint32_t)
PLAIN(curandGenerateLongLong, uint64_t)
PLAIN(curandGenerateUniform, float)
PLAIN(curandGenerateUniformDouble, double)
NORMAL(curandGenerateNormal, float)
NORMAL(curandGenerateNormalDouble, double)
NORMAL(curandGenerateLogNormal, float)
NORMAL(curandGenerateLogNormalDouble, double)

RandomStatus curandGeneratePoisson(void *generator, uint32_t *to, size_t count, double mean) {
    GENERATE(curandGeneratePoisson, count, mean);
}
