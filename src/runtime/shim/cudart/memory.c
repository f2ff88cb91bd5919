// The runtime's calls that allocate memory, free it and ask about it.
#include "shim/allocation.h"
#include "shim/attributes.h"
#include "shim/cudart/runtime.h"

enum { HOST_FLAGS = 0x7, REGISTER_FLAGS = 0xF };

Status cudaMalloc(void **pointer, size_t size) {
    return RUNTIME_CALL(allocation_new(pointer, REGION_DEVICE, size));
}

Status cudaMallocAsync(void **pointer, size_t size, void *stream) {
    return RUNTIME_CALL(allocation_new_in_order(pointer, size, queue_named(stream)));
}
PER_THREAD_TWIN(cudaMallocAsync, _ptsz);

Status cudaMallocPitch(void **pointer, size_t *pitch, size_t row_size, size_t rows) {
    return RUNTIME_CALL(allocation_new_pitched(pointer, pitch, row_size, rows));
}

Status cudaMallocManaged(void **pointer, size_t size, uint32_t flags) {
    return RUNTIME_CALL(allocation_new_managed(pointer, size, flags));
}

Status cudaHostAlloc(void **pointer, size_t size, uint32_t flags) {
    return RUNTIME_CALL(flags <= HOST_FLAGS ? allocation_new(pointer, REGION_PINNED, size)
                                            : cudaErrorInvalidValue);
}

Status cudaMallocHost(void **pointer, size_t size) {
    return cudaHostAlloc(pointer, size, 0);
}

Status cudaFree(void *pointer) {
    return RUNTIME_CALL(allocation_free(pointer, REGION_DEVICE));
}

Status cudaFreeAsync(void *pointer, void *stream) {
    return DEVICE_CALL(allocation_free_in_order(pointer, queue_named(stream)));
}
PER_THREAD_TWIN(cudaFreeAsync, _ptsz);

Status cudaFreeHost(void *pointer) {
    return RUNTIME_CALL(allocation_free(pointer, REGION_PINNED));
}

Status cudaMemGetInfo(size_t *available, size_t *total) {
    return DEVICE_CALL(allocation_report_usage(available, total));
}

static Status register_host(void *pointer, size_t size, uint32_t flags) {
    const Region *known = memory_nearest((uint64_t)pointer);
    if (known && known->kind == REGION_REGISTERED)
        return cudaErrorHostMemoryAlreadyRegistered;
    if (known || !pointer || size == 0 || flags > REGISTER_FLAGS)
        return cudaErrorInvalidValue;
    memory_register(pointer, size, (Place){.site = shim_caller().site});
    return cudaSuccess;
}

Status cudaHostRegister(void *pointer, size_t size, uint32_t flags) {
    return DEVICE_CALL(register_host(pointer, size, flags));
}

Status cudaHostUnregister(void *pointer) {
    return DEVICE_CALL(memory_nearest((uint64_t)pointer)
                           ? allocation_free(pointer, REGION_REGISTERED)
                           : cudaErrorHostMemoryNotRegistered);
}

static bool is_host_visible(const void *pointer) {
    const Region *region = memory_find((uint64_t)pointer, 1);
    return region && region_is_host_visible(region);
}

Status cudaHostGetDevicePointer(void **on_device, void *on_host, uint32_t flags) {
    return DEVICE_CALL(flags == 0 && is_host_visible(on_host) ? ANSWER(on_device, on_host)
                                                              : cudaErrorInvalidValue);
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
    return DEVICE_CALL(ANSWER(attributes, attributes_of(pointer)));
}

// Advice about managed memory changes only speed. The arguments that differ between the versions
// come after the two that matter.
static Status take_advice(const void *pointer, size_t size) {
    return size > 0 && type_of(pointer, size) == MEMORY_MANAGED ? cudaSuccess
                                                                : cudaErrorInvalidValue;
}

Status cudaMemPrefetchAsync(const void *pointer, size_t size) {
    return DEVICE_CALL(take_advice(pointer, size));
}
PER_THREAD_TWIN(cudaMemPrefetchAsync, _ptsz);

Status cudaMemAdvise(const void *pointer, size_t size) {
    return DEVICE_CALL(take_advice(pointer, size));
}
