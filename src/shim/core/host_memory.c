#include "shim/core/host_memory.h"

#include "shim/core/allocation.h"

enum { ALLOCATE_FLAGS = 0x7, REGISTER_FLAGS = 0xF };

Status host_memory_allocate(void **pointer, size_t size, uint32_t flags) {
    return flags <= ALLOCATE_FLAGS ? allocation_new(pointer, REGION_PINNED, size)
                                   : cudaErrorInvalidValue;
}

Status host_memory_register(void *pointer, size_t size, uint32_t flags) {
    const Region *known = memory_nearest((uint64_t)pointer);
    if (known && known->kind == REGION_REGISTERED)
        return cudaErrorHostMemoryAlreadyRegistered;
    if (known || !pointer || size == 0 || flags > REGISTER_FLAGS)
        return cudaErrorInvalidValue;
    memory_register(pointer, size, (SourcePlace){.site = shim_caller().site});
    return cudaSuccess;
}

Status host_memory_unregister(void *pointer) {
    return memory_nearest((uint64_t)pointer) ? allocation_free(pointer, REGION_REGISTERED)
                                             : cudaErrorHostMemoryNotRegistered;
}

Status host_memory_on_device(void **on_device, void *on_host, uint32_t flags) {
    const Region *region = memory_find((uint64_t)on_host, 1);
    return flags == 0 && region && region_is_host_visible(region) ? SET_RESULT(on_device, on_host)
                                                                  : cudaErrorInvalidValue;
}
