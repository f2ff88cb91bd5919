#include "shim/core/allocation.h"

#include <inttypes.h>

#include "shim/core/capture.h"
#include "sim/base/h100.h"
#include "sim/launch/effect.h"

static Status refuse_size(uint64_t size, uint64_t in_use) {
    if (size > INT64_MAX)
        return shim_explain(cudaErrorMemoryAllocation,
                            "it asks for %" PRId64 " bytes, which as a size_t is more than any "
                            "device has; look for an int that has overflowed",
                            (int64_t)size);
    g_autofree char *wanted = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *available =
        g_format_size_full(H100_MEMORY - MIN(in_use, H100_MEMORY), G_FORMAT_SIZE_IEC_UNITS);
    return shim_explain(cudaErrorMemoryAllocation, "it asks for %s, and the device has %s free",
                        wanted, available);
}

Status allocation_new(void **pointer, RegionKind kind, size_t size) {
    if (!pointer)
        return shim_explain(cudaErrorInvalidValue, "it needs the address of the pointer to set, "
                                                   "as in &pointer, and is given null");
    *pointer = NULL;
    if (size == 0 || device.fault)
        return shim_sticky_status();
    if (capture_refuse_unsafe() != cudaSuccess)
        return cudaErrorStreamCaptureUnsupported;
    const Region *region = memory_allocate(kind, size, (SourcePlace){.site = shim_caller().site});
    if (!region)
        return refuse_size(size, kind == REGION_DEVICE ? device.memory.device_bytes : 0);
    NOTIFY(region_handed_out, region, pointer);
    return SET_RESULT(pointer, (void *)region->address);
}

static void refuse_in_graph(void) {
    if (capture_is_under_way())
        shim_unsupported("stream-ordered allocation during a stream capture");
}

Status allocation_new_in_order(void **pointer, size_t size, const Queue *queue) {
    refuse_in_graph();
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    // Frees that are still queued may release enough memory.
    if (size > H100_MEMORY - MIN(device.memory.device_bytes, H100_MEMORY))
        streams_finish();
    const Status status = allocation_new(pointer, REGION_DEVICE, size);
    if (status == cudaSuccess && *pointer)
        effect_queue(queue->stream, EFFECT_ALLOCATION, rows_flat((uint64_t)*pointer, size),
                     shim_caller());
    return status;
}

Status allocation_new_managed(void **pointer, size_t size, uint32_t flags) {
    enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };
    if (flags != ATTACH_GLOBAL && flags != ATTACH_HOST)
        return cudaErrorInvalidValue;
    return allocation_new(pointer, REGION_MANAGED, size);
}

Status allocation_new_pitched(void **pointer, size_t *pitch, size_t row_size, size_t rows) {
    if (!pitch)
        return cudaErrorInvalidValue;
    const uint64_t rounded = round_up(MIN(row_size, H100_MEMORY + 1), H100_ALLOCATION_GRANULE);
    const Status status =
        allocation_new(pointer, REGION_DEVICE, rows_span((Rows){0, rounded, rounded, rows}));
    if (status != cudaSuccess)
        return status;
    Region *region = memory_find((uint64_t)*pointer, 0);
    if (region) {
        region->pitch = rounded;
        region->row_size = row_size;
    }
    return SET_RESULT(pitch, region ? rounded : 0);
}

static Region *find_allocation(uint64_t address, RegionKind kind) {
    Region *region = memory_find(address, 0);
    if (!region || region->address != address)
        return NULL;
    return region->kind == kind || (region->kind == REGION_MANAGED && kind == REGION_DEVICE)
               ? region
               : NULL;
}

static Status refuse_free(const void *pointer) {
    return shim_refuse(cudaErrorInvalidValue, MISUSE_FREE, ACCESS_WRITE, (uint64_t)pointer, 0);
}

Status allocation_free(void *pointer, RegionKind kind) {
    if (capture_refuse_unsafe() != cudaSuccess)
        return cudaErrorStreamCaptureUnsupported;
    if (!pointer || shim_synchronise() != cudaSuccess)
        return shim_sticky_status();
    Region *region = find_allocation((uint64_t)pointer, kind);
    if (!region)
        return refuse_free(pointer);
    memory_free(region, (SourcePlace){.site = shim_caller().site});
    return cudaSuccess;
}

static void run_free(void *data) {
    const ApiMisuse *request = data;
    Region *region = find_allocation(request->address, REGION_DEVICE);
    if (region)
        memory_free(region, (SourcePlace){.site = request->caller.site});
    else
        NOTIFY(misuse, request);
}

Status allocation_free_in_order(void *pointer, const Queue *queue) {
    refuse_in_graph();
    if (!queue)
        return cudaErrorInvalidResourceHandle;
    if (!pointer)
        return cudaSuccess;
    const Region *region = find_allocation((uint64_t)pointer, REGION_DEVICE);
    if (!region)
        return refuse_free(pointer);
    effect_queue(queue->stream, EFFECT_FREE, rows_flat(region->address, region->size),
                 shim_caller());
    // It is a misuse only if something else has freed the memory by the time that its turn comes.
    const ApiMisuse request = {MISUSE_FREE, shim_caller(), .address = (uint64_t)pointer};
    stream_submit(queue->stream,
                  (StreamWork){WORK_MARKER, run_free, g_free, g_memdup2(&request, sizeof request)});
    return cudaSuccess;
}

Status allocation_report_usage(size_t *available, size_t *total) {
    if (available)
        *available = H100_MEMORY - MIN(device.memory.device_bytes, H100_MEMORY);
    if (total)
        *total = H100_MEMORY;
    return cudaSuccess;
}
