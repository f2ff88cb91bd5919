// cuRAND's host API. NVIDIA's own library has generators that run on the host and give the same
// sequences as the device's, so this is no stand-in: it is preloaded in front of that library,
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
#define NVIDIAS(name, like) ((__typeof__(like) *)dlsym(RTLD_NEXT, #name))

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
        NVIDIAS(curandCreateGeneratorHost, curandCreateGenerator)(generator, kind);
    if (status == CURAND_STATUS_SUCCESS)
        g_hash_table_insert(streams, *generator, NULL);
    return leave(status);
}

RandomStatus curandDestroyGenerator(void *generator) {
    ENTER();
    g_hash_table_remove(streams, generator);
    return leave(NVIDIAS(curandDestroyGenerator, curandDestroyGenerator)(generator));
}

RandomStatus curandSetStream(void *generator, void *stream) {
    ENTER();
    if (g_hash_table_contains(streams, generator))
        g_hash_table_insert(streams, generator, stream);
    return leave(NVIDIAS(curandSetStream, curandSetStream)(generator, NULL));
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
} Delivery;

static void run_delivery(void *data) {
    const Delivery *delivery = data;
    g_auto(RowsMapping) mapping = transfer_map(delivery->to, ACCESS_WRITE, delivery->caller);
    if (mapping.data)
        memcpy(mapping.data, delivery->numbers, delivery->to.width);
}

// NULL if the host has too little memory.
static Delivery *delivery_new(const void *to, size_t count, size_t size) {
    const uint64_t total = rows_span((Rows){0, size, size, count});
    Delivery *delivery = total < G_MAXSSIZE ? g_try_malloc(sizeof *delivery + total) : NULL;
    if (delivery)
        *delivery = (Delivery){rows_flat((uint64_t)to, total), shim_caller()};
    return delivery;
}

// Takes over the delivery, which has been generated with this status.
static RandomStatus deliver(const void *generator, Delivery *delivery, RandomStatus status) {
    const Queue *queue = queue_named(g_hash_table_lookup(streams, generator));
    if (queue && capture_includes(queue))
        shim_unsupported("cuRAND's host API during a stream capture");
    if (status == CURAND_STATUS_SUCCESS && (device.fault || !queue))
        status = device.fault ? CURAND_STATUS_PREEXISTING_FAILURE : CURAND_STATUS_LAUNCH_FAILURE;
    if (status != CURAND_STATUS_SUCCESS || delivery->to.width == 0) {
        g_free(delivery);
        return status;
    }
    return queue_submit(queue, (StreamWork){WORK_DEVICE, run_delivery, g_free, delivery}) ==
                   cudaSuccess
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_LAUNCH_FAILURE;
}

// The body of an entry point that fills `to`. The arguments are those from the count on.
#define GENERATE(name, ...)                                                                        \
    if (!is_devices(generator))                                                                    \
        return NVIDIAS(name, name)(generator, to, __VA_ARGS__);                                    \
    ENTER();                                                                                       \
    Delivery *delivery = delivery_new(to, count, sizeof *to);                                      \
    return leave(                                                                                  \
        delivery ? deliver(generator, delivery,                                                    \
                           NVIDIAS(name, name)(generator, (void *)delivery->numbers, __VA_ARGS__)) \
                 : CURAND_STATUS_ALLOCATION_FAILED)

static bool is_devices(const void *generator) {
    shim_enter();
    const bool found = g_hash_table_contains(streams, generator);
    shim_leave(STATUS_RUNTIME, cudaSuccess);
    return found;
}

#define PLAIN(name, Number)                                        \
    RandomStatus name(void *generator, Number *to, size_t count) { \
        GENERATE(name, count);                                     \
    }

#define BELL(name, Number)                                                                        \
    RandomStatus name(void *generator, Number *to, size_t count, Number mean, Number deviation) { \
        GENERATE(name, count, mean, deviation);                                                   \
    }

PLAIN(curandGenerate, uint32_t)
PLAIN(curandGenerateLongLong, uint64_t)
PLAIN(curandGenerateUniform, float)
PLAIN(curandGenerateUniformDouble, double)
BELL(curandGenerateNormal, float)
BELL(curandGenerateNormalDouble, double)
BELL(curandGenerateLogNormal, float)
BELL(curandGenerateLogNormalDouble, double)

RandomStatus curandGeneratePoisson(void *generator, uint32_t *to, size_t count, double mean) {
    GENERATE(curandGeneratePoisson, count, mean);
}
