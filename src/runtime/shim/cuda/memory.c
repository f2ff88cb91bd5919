// The driver's allocations, copies and fills. A CUdeviceptr is passed as a pointer is.
#include "shim/allocation.h"
#include "shim/copy.h"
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

#define COPIES(blocking, asynchronous, kind)                                      \
    Status blocking(void *to, const void *from, size_t size) {                    \
        return CONTEXT_CALL(copy_bytes(to, from, size, kind, timing_blocking())); \
    }                                                                             \
    Status asynchronous(void *to, const void *from, size_t size, void *stream) {  \
        return CONTEXT_CALL(copy_bytes(to, from, size, kind, timing_on(stream))); \
    }                                                                             \
    PER_THREAD_TWIN(blocking, _ptds);                                             \
    PER_THREAD_TWIN(asynchronous, _ptsz)

COPIES(cuMemcpy, cuMemcpyAsync, COPY_DEFAULT);
COPIES(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2, COPY_HOST_TO_DEVICE);
COPIES(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2, COPY_DEVICE_TO_HOST);
COPIES(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2, COPY_DEVICE_TO_DEVICE);

static Status fill(void *to, uint32_t value, uint32_t element_size, size_t count, Timing timing) {
    const uint64_t size = rows_span((Rows){0, element_size, element_size, count});
    return copy_fill(rows_flat((uint64_t)to, size), value, element_size, timing);
}

#define FILLS(blocking, asynchronous, Element)                                        \
    Status blocking(void *to, Element value, size_t count) {                          \
        return CONTEXT_CALL(fill(to, value, sizeof value, count, timing_blocking())); \
    }                                                                                 \
    Status asynchronous(void *to, Element value, size_t count, void *stream) {        \
        return CONTEXT_CALL(fill(to, value, sizeof value, count, timing_on(stream))); \
    }                                                                                 \
    PER_THREAD_TWIN(blocking, _ptds);                                                 \
    PER_THREAD_TWIN(asynchronous, _ptsz)

FILLS(cuMemsetD8_v2, cuMemsetD8Async, uint8_t);
FILLS(cuMemsetD16_v2, cuMemsetD16Async, uint16_t);
FILLS(cuMemsetD32_v2, cuMemsetD32Async, uint32_t);
