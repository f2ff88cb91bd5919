// The runtime's calls that allocate memory, free it and ask about it.
#include "shim/core/allocation.h"
#include "shim/core/attributes.h"
#include "shim/core/host_memory.h"
#include "shim/cudart/pools.h"
#include "shim/cudart/runtime.h"
#include "timing/timing.h"

Status cudaMalloc(void **pointer, size_t size) {
    return RUNTIME_CALL(allocation_new(pointer, REGION_DEVICE, size));
}

Status cudaMallocPitch(void **pointer, size_t *pitch, size_t row_size, size_t rows) {
    return RUNTIME_CALL(allocation_new_pitched(pointer, pitch, row_size, rows));
}

Status cudaMallocManaged(void **pointer, size_t size, uint32_t flags) {
    return RUNTIME_CALL(allocation_new_managed(pointer, size, flags));
}

Status cudaHostAlloc(void **pointer, size_t size, uint32_t flags) {
    return RUNTIME_CALL(host_memory_allocate(pointer, size, flags));
}

Status cudaMallocHost(void **pointer, size_t size) {
    return cudaHostAlloc(pointer, size, 0);
}

Status cudaFree(void *pointer) {
    return RUNTIME_CALL(pools_note_free(pointer, allocation_free(pointer, REGION_DEVICE)));
}

Status cudaFreeAsync(void *pointer, void *stream) {
    return DEVICE_CALL(
        pools_note_free(pointer, allocation_free_in_order(pointer, queue_from_handle(stream))));
}
PER_THREAD_VARIANT(cudaFreeAsync, _ptsz);

Status cudaFreeHost(void *pointer) {
    return RUNTIME_CALL(allocation_free(pointer, REGION_PINNED));
}

Status cudaMemGetInfo(size_t *available, size_t *total) {
    return DEVICE_CALL(allocation_report_usage(available, total));
}

Status cudaHostRegister(void *pointer, size_t size, uint32_t flags) {
    return DEVICE_CALL(host_memory_register(pointer, size, flags));
}

Status cudaHostUnregister(void *pointer) {
    return DEVICE_CALL(host_memory_unregister(pointer));
}

Status cudaHostGetDevicePointer(void **on_device, void *on_host, uint32_t flags) {
    return DEVICE_CALL(host_memory_on_device(on_device, on_host, flags));
}

typedef enum { MEMORY_UNREGISTERED, MEMORY_HOST, MEMORY_DEVICE, MEMORY_MANAGED } MemoryType;

typedef struct {
    MemoryType type;
    int ordinal;
    const void *on_device;
    const void *on_host;
} PointerAttributes;

static MemoryType type_of(const void *pointer, size_t size) {
    const Region *region = memory_find((uint64_t)pointer, size);
    if (!region)
        return MEMORY_UNREGISTERED;
    if (region->kind == REGION_MANAGED || region->kind == REGION_MANAGED_VARIABLE)
        return MEMORY_MANAGED;
    return region_is_host_visible(region) ? MEMORY_HOST : MEMORY_DEVICE;
}

static PointerAttributes attributes_of(const void *pointer) {
    const MemoryType type = type_of(pointer, 1);
    if (type == MEMORY_UNREGISTERED)
        return (PointerAttributes){type, -2, NULL, pointer};
    return (PointerAttributes){type, 0, pointer, type == MEMORY_DEVICE ? NULL : pointer};
}

Status cudaPointerGetAttributes(PointerAttributes *attributes, const void *pointer) {
    return DEVICE_CALL(SET_RESULT(attributes, attributes_of(pointer)));
}

// Advice about managed memory changes only speed. The arguments that differ between the versions
// come after the two that matter.
static Status take_advice(const void *pointer, size_t size) {
    return size > 0 && type_of(pointer, size) == MEMORY_MANAGED
               ? cudaSuccess
               : shim_explain(cudaErrorInvalidValue,
                              "the bytes are not all in one allocation of cudaMallocManaged's");
}

#define ADVICE(name)                                    \
    Status name(const void *pointer, size_t size) {     \
        return DEVICE_CALL(take_advice(pointer, size)); \
    }

ADVICE(cudaMemAdvise)
ADVICE(cudaMemAdvise_v2)

typedef struct {
    uint64_t address;
    uint64_t size;
    bool to_device;
} Prefetch;

static void run_prefetch(void *data) {
    const Prefetch *prefetch = data;
    Region *region = memory_find(prefetch->address, prefetch->size);
    if (region)
        timing_note_prefetch(region, prefetch->address - region->address, prefetch->size,
                             prefetch->to_device);
}

// It is work for its stream only where something can tell how long it takes.
static Status prefetch(const void *pointer, size_t size, bool to_device, void *stream) {
    const Queue *queue = queue_from_handle(stream);
    const Status status = take_advice(pointer, size);
    if (status != cudaSuccess || !queue || !meter_is_on() || queue_feeds_graph(queue))
        return status;
    const Prefetch work = {(uint64_t)pointer, size, to_device};
    return queue_submit(
        queue, (StreamWork){WORK_DEVICE, run_prefetch, g_free, g_memdup2(&work, sizeof work)});
}

// cudaMemLocation's type, or in its place CUDA 12's number of a device, is the low half of `to`.
Status cudaMemPrefetchAsync_v2(const void *pointer, size_t size, uint64_t to,
                               uint32_t flags G_GNUC_UNUSED, void *stream) {
    enum { LOCATION_DEVICE = 1 };
    return DEVICE_CALL(prefetch(pointer, size, (int32_t)to == LOCATION_DEVICE, stream));
}

Status cudaMemPrefetchAsync(const void *pointer, size_t size, uint64_t to, void *stream_in_12,
                            void *stream) {
    if (RUNTIME_MAJOR > 12)
        return cudaMemPrefetchAsync_v2(pointer, size, to, 0, stream);
    return DEVICE_CALL(prefetch(pointer, size, (int32_t)to >= 0, stream_in_12));
}
PER_THREAD_VARIANT(cudaMemPrefetchAsync, _ptsz);
PER_THREAD_VARIANT(cudaMemPrefetchAsync_v2, _ptsz);

// On an H100 the host and any stream may use managed memory, whichever it is attached to.
Status cudaStreamAttachMemAsync(void *stream, const void *pointer) {
    return DEVICE_CALL(queue_from_handle(stream) ? take_advice(pointer, 1)
                                                 : cudaErrorInvalidResourceHandle);
}
PER_THREAD_VARIANT(cudaStreamAttachMemAsync, _ptsz);
