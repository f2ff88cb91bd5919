#include "shim/core/copy.h"

#include <string.h>

#include "shim/core/capture.h"
#include "shim/core/host_buffer.h"
#include "sim/launch/effect.h"
#include "timing/timing.h"
#include "wire/call.h"
#include "wire/settings.h"
#include "wire/site.h"

typedef struct {
    Rows to;
    Rows from;
    uint32_t value; // of a fill
    uint32_t element_size;
    Caller caller;
    void *staged;       // the source's bytes, if they had to be taken at once
    HostBuffer *target; // in a graph, each end that is pageable
    HostBuffer *source;
} CopyTask;

static bool is_pageable(Rows rows) {
    return !memory_nearest(rows.address);
}

static bool is_on_host(Rows rows) {
    const Region *region = memory_nearest(rows.address);
    return !region || region_is_host_visible(region);
}

static bool is_host_allocated(Rows rows) {
    const Region *region = memory_nearest(rows.address);
    return !region || region->kind == REGION_PINNED || region->kind == REGION_REGISTERED;
}

// CUDA recognises its own memory by address. The kind of copy only says which ends must be such
// memory.
static Status check_end(Rows rows, AccessKind role, bool on_device) {
    const uint64_t span = rows_span(rows);
    if (rows.address == 0 || (on_device && is_pageable(rows)))
        return shim_refuse(cudaErrorInvalidValue, MISUSE_DIRECTION, role, rows.address, span);
    if (!is_pageable(rows) && !memory_find(rows.address, span))
        return shim_refuse(cudaErrorInvalidValue, MISUSE_RANGE, role, rows.address, span);
    return cudaSuccess;
}

static bool is_reversed(Rows for_device, Rows for_host) {
    return is_pageable(for_device) && !is_on_host(for_host);
}

// Only the tool can look up the size of a host variable, so it checks for overruns. It is sent the
// first copy from each call site, and any that is markedly longer.
static void report_host_buffer(Rows rows, AccessKind role) {
    static GHashTable *longest;
    const WireVariable holder =
        is_pageable(rows) ? wire_locate_variable((const void *)rows.address) : (WireVariable){0};
    if ((!holder.instruction && !holder.offset) || wire_settings()->unchecked)
        return;
    if (!longest)
        longest = g_hash_table_new(NULL, NULL);
    const Caller caller = shim_caller();
    void *key = GUINT_TO_POINTER(caller.site * 2 + role);
    if (rows_span(rows) - rows_span(rows) / 8 >
        GPOINTER_TO_SIZE(g_hash_table_lookup(longest, key))) {
        g_hash_table_insert(longest, key, GSIZE_TO_POINTER(rows_span(rows)));
        wire_report_host_buffer(caller.api, caller.site, holder, rows_span(rows),
                                role == ACCESS_WRITE);
    }
}

// Memory may have been freed in another stream's order since the job was queued.
static bool is_still_there(Rows rows, AccessKind role, Caller caller) {
    if (is_pageable(rows) || memory_find(rows.address, rows_span(rows)))
        return true;
    NOTIFY(misuse, &(ApiMisuse){MISUSE_RANGE, caller, role, rows.address, rows_span(rows)});
    return false;
}

static void run_copy(void *data) {
    const CopyTask *task = data;
    if (!is_still_there(task->to, ACCESS_WRITE, task->caller) ||
        !is_still_there(task->from, ACCESS_READ, task->caller) ||
        !host_buffer_check(task->target, ACCESS_WRITE, task->caller))
        return;
    // A GPU copies whatever has taken a dead source's place, which here may be unmapped.
    if (host_buffer_check(task->source, ACCESS_READ, task->caller))
        transfer_copy(task->to, task->from, task->caller);
    else
        transfer_fill(task->to, 0, 1, task->caller);
}

static void run_fill(void *data) {
    const CopyTask *task = data;
    if (is_still_there(task->to, ACCESS_WRITE, task->caller))
        transfer_fill(task->to, task->value, task->element_size, task->caller);
}

static void task_free(void *data) {
    CopyTask *task = data;
    g_free(task->staged);
    g_clear_pointer(&task->target, host_buffer_free);
    g_clear_pointer(&task->source, host_buffer_free);
    g_free(task);
}

static Status submit(void (*run)(void *), CopyTask task, SyncMode mode, bool wait) {
    task.caller = shim_caller();
    const StreamWork work = {WORK_DEVICE, run, task_free, g_memdup2(&task, sizeof task)};
    Status status = mode.asynchronous ? cudaSuccess : capture_refuse_in(mode.queue);
    if (status != cudaSuccess) {
        task_free(work.data);
        return status;
    }
    const bool is_issued = !queue_feeds_graph(mode.queue);
    timing_issuing_copy(is_issued);
    status = queue_submit(mode.queue, work);
    timing_issuing_copy(false);
    if (task.staged && is_issued)
        timing_staged(rows_span(task.from));
    return wait && status == cudaSuccess ? queue_finish(mode.queue) : status;
}

// An asynchronous copy takes pageable memory's bytes before it returns.
static void stage(CopyTask *task) {
    const Rows from = task->from;
    uint8_t *staged = g_malloc_n(from.height, from.width);
    for (uint64_t row = 0; row < from.height; row++)
        memcpy(staged + row * from.width, rows_data(from) + row * from.pitch, from.width);
    task->staged = staged;
    task->from = (Rows){(uint64_t)staged, from.width, from.width, from.height};
}

// By NVIDIA's "API synchronization behavior", a blocking copy from pageable memory to the device's
// waits for its stream and takes the bytes, but may return before they have arrived. cuBLAS
// documents no such rule for its own copies.
static bool may_arrive_late(Rows to, Rows from, SyncMode mode) {
    const WireCall *call = wire_current_call();
    return !mode.asynchronous && is_pageable(from) && !is_on_host(to) &&
           !(call && call->family == STATUS_CUBLAS);
}

Status copy_rows(Rows to, Rows from, CopyKind kind, SyncMode mode) {
    if (rows_span(to) == 0)
        return cudaSuccess;
    if ((uint32_t)kind > COPY_DEFAULT)
        return cudaErrorInvalidMemcpyDirection;
    if (to.width > to.pitch || from.width > from.pitch)
        return to.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    if (!mode.queue)
        return cudaErrorInvalidResourceHandle;
    if (kind == COPY_HOST_TO_DEVICE && is_reversed(to, from))
        return shim_refuse(cudaErrorInvalidValue, MISUSE_REVERSED, ACCESS_WRITE, to.address, 0);
    if (kind == COPY_DEVICE_TO_HOST && is_reversed(from, to))
        return shim_refuse(cudaErrorInvalidValue, MISUSE_REVERSED, ACCESS_READ, from.address, 0);
    Status status =
        check_end(to, ACCESS_WRITE, kind == COPY_HOST_TO_DEVICE || kind == COPY_DEVICE_TO_DEVICE);
    if (status == cudaSuccess)
        status = check_end(from, ACCESS_READ,
                           kind == COPY_DEVICE_TO_HOST || kind == COPY_DEVICE_TO_DEVICE);
    if (status != cudaSuccess)
        return status;

    report_host_buffer(to, ACCESS_WRITE);
    report_host_buffer(from, ACCESS_READ);
    CopyTask task = {.to = to, .from = from};
    if (queue_feeds_graph(mode.queue)) {
        task.target = is_pageable(to) ? host_buffer_new(to.address) : NULL;
        task.source = is_pageable(from) ? host_buffer_new(from.address) : NULL;
        return submit(run_copy, task, mode, false);
    }
    const bool within_host = is_host_allocated(to) && is_host_allocated(from);
    const bool wait =
        mode.asynchronous ? is_pageable(to) || within_host : is_on_host(to) || is_on_host(from);
    if (!wait && is_pageable(from))
        stage(&task);
    status = submit(run_copy, task, mode, wait);
    if (status == cudaSuccess && may_arrive_late(to, from, mode) && memory_find(to.address, 1))
        effect_queue(mode.queue->stream, EFFECT_UPLOAD, to, shim_caller());
    return status;
}

Status copy_bytes(const void *to, const void *from, size_t size, CopyKind kind, SyncMode mode) {
    return copy_rows(rows_flat((uint64_t)to, size), rows_flat((uint64_t)from, size), kind, mode);
}

// Even cudaMemset makes the host wait only where the host can see the memory.
Status copy_fill(Rows to, uint32_t value, uint32_t element_size, SyncMode mode) {
    if (element_size == 1 && value != 0)
        NOTIFY(hazard, &(ApiHazard){HAZARD_FILL, shim_caller(), .address = to.address,
                                    .size = rows_span(to), .value = (int32_t)value});
    if (rows_span(to) == 0)
        return cudaSuccess;
    if (to.width > to.pitch || to.address % element_size != 0)
        return cudaErrorInvalidValue;
    if (!mode.queue)
        return cudaErrorInvalidResourceHandle;
    const Status status = check_end(to, ACCESS_WRITE, true);
    if (status != cudaSuccess)
        return status;
    return submit(run_fill, (CopyTask){.to = to, .value = value, .element_size = element_size},
                  mode, !mode.asynchronous && is_on_host(to));
}
