// malloc and free in kernels. Each block of the heap is a region, with bounds of its own.
#include "sim/builtins/builtin.h"
#include "sim/core/access.h"
#include "sim/core/device.h"

uint64_t builtin_malloc(const BuiltinCall *call) {
    const Region *region =
        memory_allocate(REGION_HEAP, builtin_integer_argument(call, 0), warp_place(call->warp));
    return region ? region->address : 0;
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
    const Region *region =
        memory_allocate(REGION_HEAP, builtin_integer_argument(call, 1), warp_place(call->warp));
    uint64_t address = region ? region->address : 0;
    access_bytes(call->warp, call->lane, ACCESS_WRITE, builtin_integer_argument(call, 0), &address,
                 sizeof address);
    return region ? SUCCESS : (call->warp->last_error[call->lane] = OUT_OF_MEMORY);
}
