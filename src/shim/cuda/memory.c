// The driver's allocations, copies and fills. A CUdeviceptr is passed as a pointer is.
#include "shim/core/allocation.h"
#include "shim/core/copy.h"
#include "shim/core/host_memory.h"
#include "shim/cuda/driver.h"

Status cuMemAlloc_v2(void **pointer, size_t size) {
    return CONTEXT_CALL(size > 0 ? allocation_new(pointer, REGION_DEVICE, size)
                                 : cudaErrorInvalidValue);
}

Status cuMemAllocManaged(void **pointer, size_t size, uint32_t flags) {
    return CONTEXT_CALL(size > 0 ? allocation_new_managed(pointer, size, flags)
                                 : cudaErrorInvalidValue);
}

Status cuMemAllocHost_v2(void **pointer, size_t size) {
    return CONTEXT_CALL(allocation_new(pointer, REGION_PINNED, size));
}

Status cuMemHostAlloc(void **pointer, size_t size, uint32_t flags) {
    return CONTEXT_CALL(host_memory_allocate(pointer, size, flags));
}

Status cuMemHostRegister_v2(void *pointer, size_t size, uint32_t flags) {
    return CONTEXT_CALL(host_memory_register(pointer, size, flags));
}

Status cuMemHostUnregister(void *pointer) {
    return CONTEXT_CALL(host_memory_unregister(pointer));
}

Status cuMemHostGetDevicePointer_v2(void **on_device, void *on_host, uint32_t flags) {
    return CONTEXT_CALL(host_memory_on_device(on_device, on_host, flags));
}

Status cuMemAllocAsync(void **pointer, size_t size, void *stream) {
    return CONTEXT_CALL(allocation_new_in_order(pointer, size, queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cuMemAllocAsync, _ptsz);

Status cuMemFreeAsync(void *pointer, void *stream) {
    return CONTEXT_CALL(allocation_free_in_order(pointer, queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cuMemFreeAsync, _ptsz);

Status cuMemAllocPitch_v2(void **pointer, size_t *pitch, size_t row_size, size_t rows,
                          uint32_t element_size) {
    const bool valid =
        row_size > 0 && rows > 0 && (element_size == 4 || element_size == 8 || element_size == 16);
    return CONTEXT_CALL(valid ? allocation_new_pitched(pointer, pitch, row_size, rows)
                              : cudaErrorInvalidValue);
}

Status cuMemFree_v2(void *pointer) {
    return CONTEXT_CALL(allocation_free(pointer, REGION_DEVICE));
}

Status cuMemFreeHost(void *pointer) {
    return CONTEXT_CALL(allocation_free(pointer, REGION_PINNED));
}

Status cuMemGetInfo_v2(size_t *available, size_t *total) {
    return CONTEXT_CALL(allocation_report_usage(available, total));
}

#define COPIES(blocking, asynchronous, kind)                                            \
    Status blocking(void *to, const void *from, size_t size) {                          \
        return CONTEXT_CALL(copy_bytes(to, from, size, kind, sync_mode_blocking()));    \
    }                                                                                   \
    Status asynchronous(void *to, const void *from, size_t size, void *stream) {        \
        return CONTEXT_CALL(copy_bytes(to, from, size, kind, sync_mode_async(stream))); \
    }                                                                                   \
    PER_THREAD_VARIANT(blocking, _ptds);                                                \
    PER_THREAD_VARIANT(asynchronous, _ptsz)

COPIES(cuMemcpy, cuMemcpyAsync, COPY_DEFAULT);
COPIES(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, COPY_HOST_TO_DEVICE);
COPIES(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, COPY_DEVICE_TO_HOST);
COPIES(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, COPY_DEVICE_TO_DEVICE);

// CUDA_MEMCPY2D, and CUmemorytype.
typedef enum {
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE,
    CU_MEMORYTYPE_ARRAY,
    CU_MEMORYTYPE_UNIFIED
} CuMemoryType;

typedef struct {
    size_t x, y; // x is in bytes
    CuMemoryType type;
    uint64_t on_host, on_device;
    const void *array;
    size_t pitch;
} RectangleEnd;

typedef struct {
    RectangleEnd from, to;
    size_t width, height;
} RectangleCopy;

static Rows rows_of(const RectangleCopy *copy, const RectangleEnd *end) {
    if (end->type == CU_MEMORYTYPE_ARRAY)
        shim_unsupported("the driver's copies of CUDA arrays");
    const uint64_t start = end->type == CU_MEMORYTYPE_HOST ? end->on_host : end->on_device;
    return (Rows){start + end->y * end->pitch + end->x, copy->width, end->pitch, copy->height};
}

static Status copy_rectangle(const RectangleCopy *copy, SyncMode mode) {
    return copy
               ? copy_rows(rows_of(copy, &copy->to), rows_of(copy, &copy->from), COPY_DEFAULT, mode)
               : cudaErrorInvalidValue;
}

Status cuMemcpy2D_v2(const RectangleCopy *copy) {
    return CONTEXT_CALL(copy_rectangle(copy, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cuMemcpy2D_v2, _ptds);

Status cuMemcpy2DAsync_v2(const RectangleCopy *copy, void *stream) {
    return CONTEXT_CALL(copy_rectangle(copy, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cuMemcpy2DAsync_v2, _ptsz);

static Status fill(void *to, uint32_t value, uint32_t element_size, size_t count, SyncMode mode) {
    const uint64_t size = rows_span((Rows){0, element_size, element_size, count});
    return copy_fill(rows_flat((uint64_t)to, size), value, element_size, mode);
}

#define FILLS(blocking, asynchronous, Element)                                              \
    Status blocking(void *to, Element value, size_t count) {                                \
        return CONTEXT_CALL(fill(to, value, sizeof value, count, sync_mode_blocking()));    \
    }                                                                                       \
    Status asynchronous(void *to, Element value, size_t count, void *stream) {              \
        return CONTEXT_CALL(fill(to, value, sizeof value, count, sync_mode_async(stream))); \
    }                                                                                       \
    PER_THREAD_VARIANT(blocking, _ptds);                                                    \
    PER_THREAD_VARIANT(asynchronous, _ptsz)

FILLS(cuMemsetD8_v2, cuMemsetD8Async, uint8_t);
FILLS(cuMemsetD16_v2, cuMemsetD16Async, uint16_t);
FILLS(cuMemsetD32_v2, cuMemsetD32Async, uint32_t);
