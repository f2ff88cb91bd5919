// malloc and free in kernels. Each block of the heap is a region, with bounds of its own.
#include "sim/builtins/builtin.h"
#include "sim/core/access.h"
#include "sim/core/device.h"

static uint64_t allocate(const BuiltinCall *call, uint64_t size) {
    const Region *region = memory_allocate(REGION_HEAP, size, warp_place(call->warp));
    if (!region)
        device_raise_error(&(DeviceError){DEVICE_ERROR_HEAP_FULL, FAULT_NONE, call->warp,
                                          call->lane, .size = size});
    return region ? region->address : 0;
}

uint64_t builtin_malloc(const BuiltinCall *call) {
    return allocate(call, builtin_integer_argument(call, 0));
}

uint64_t builtin_free(const BuiltinCall *call) {
    const uint64_t address = builtin_integer_argument(call, 0);
    Region *region = memory_find(address, 0);
    if (region && region->kind == REGION_HEAP && region->address == address)
        memory_free(region, warp_place(call->warp));
    else if (address != 0)
        device_raise_error(&(DeviceError){DEVICE_ERROR_BAD_FREE, FAULT_LAUNCH_FAILURE, call->warp,
                                          call->lane, .address = address});
    return 0;
}

// The device runtime's cudaMalloc and cudaFree use the same heap.
uint64_t builtin_cuda_malloc(const BuiltinCall *call) {
    uint64_t address = allocate(call, builtin_integer_argument(call, 1));
    access_bytes(call->warp, call->lane, ACCESS_WRITE, builtin_integer_argument(call, 0), &address,
                 sizeof address);
    return address ? SUCCESS : (call->warp->last_error[call->lane] = OUT_OF_MEMORY);
}
