#include "shim/core/copy.h"

#include <string.h>

#include "shim/core/capture.h"
#include "wire/settings.h"
#include "wire/site.h"

typedef struct {
    Rows to;
    Rows from;
    uint32_t value; // of a fill
    uint32_t element_size;
    Caller caller;
    void *staged; // the source's bytes, if they had to be taken at once
} Job;

static bool is_pageable(Rows rows) {
    return !memory_nearest(rows.address);
}

static bool is_on_host(Rows rows) {
    const Region *region = memory_nearest(rows.address);
    return !region || region_is_host_visible(region);
}

static bool is_hosts_own(Rows rows) {
    const Region *region = memory_nearest(rows.address);
    return !region || region->kind == REGION_PINNED || region->kind == REGION_REGISTERED;
}

// CUDA knows its own memory by the address, and trusts the kind only to say what must be its own.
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

// Only the tool knows how large a variable of the host's is. It hears of each place's first copy,
// and of those that are markedly longer.
static void report_host_end(Rows rows, AccessKind role) {
    static GHashTable *longest;
    const WireHolder holder =
        is_pageable(rows) ? wire_holder_of((const void *)rows.address) : (WireHolder){0};
    if ((!holder.instruction && !holder.offset) || wire_settings()->unchecked)
        return;
    if (!longest)
        longest = g_hash_table_new(NULL, NULL);
    const Caller caller = shim_caller();
    void *key = GUINT_TO_POINTER(caller.site * 2 + role);
    if (rows_span(rows) - rows_span(rows) / 8 >
        GPOINTER_TO_SIZE(g_hash_table_lookup(longest, key))) {
        g_hash_table_insert(longest, key, GSIZE_TO_POINTER(rows_span(rows)));
        wire_report_host_end(caller.api, caller.site, holder, rows_span(rows),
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
    const Job *job = data;
    if (is_still_there(job->to, ACCESS_WRITE, job->caller) &&
        is_still_there(job->from, ACCESS_READ, job->caller))
        transfer_copy(job->to, job->from, job->caller);
}

static void run_fill(void *data) {
    const Job *job = data;
    if (is_still_there(job->to, ACCESS_WRITE, job->caller))
        transfer_fill(job->to, job->value, job->element_size, job->caller);
}

static void job_free(void *data) {
    Job *job = data;
    g_free(job->staged);
    g_free(job);
}

static Status submit(void (*run)(void *), Job job, Timing timing, bool wait) {
    Status status = timing.asynchronous ? cudaSuccess : capture_refuse_in(timing.queue);
    if (status != cudaSuccess) {
        g_free(job.staged);
        return status;
    }
    job.caller = shim_caller();
    status = queue_submit(timing.queue,
                          (StreamWork){WORK_DEVICE, run, job_free, g_memdup2(&job, sizeof job)});
    return wait && status == cudaSuccess ? queue_finish(timing.queue) : status;
}

// An asynchronous copy takes pageable memory's bytes before it returns.
static void stage(Job *job) {
    const Rows from = job->from;
    uint8_t *staged = g_malloc_n(from.height, from.width);
    for (uint64_t row = 0; row < from.height; row++)
        memcpy(staged + row * from.width, rows_data(from) + row * from.pitch, from.width);
    job->staged = staged;
    job->from = (Rows){(uint64_t)staged, from.width, from.width, from.height};
}

Status copy_rows(Rows to, Rows from, CopyKind kind, Timing timing) {
    if (rows_span(to) == 0)
        return cudaSuccess;
    if ((uint32_t)kind > COPY_DEFAULT)
        return cudaErrorInvalidMemcpyDirection;
    if (to.width > to.pitch || from.width > from.pitch)
        return to.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    if (!timing.queue)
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

    report_host_end(to, ACCESS_WRITE);
    report_host_end(from, ACCESS_READ);
    Job job = {.to = to, .from = from};
    if (queue_feeds_graph(timing.queue))
        return submit(run_copy, job, timing, false);
    const bool within_host = is_hosts_own(to) && is_hosts_own(from);
    const bool wait =
        timing.asynchronous ? is_pageable(to) || within_host : is_on_host(to) || is_on_host(from);
    if (!wait && is_pageable(from))
        stage(&job);
    return submit(run_copy, job, timing, wait);
}

Status copy_bytes(const void *to, const void *from, size_t size, CopyKind kind, Timing timing) {
    return copy_rows(rows_flat((uint64_t)to, size), rows_flat((uint64_t)from, size), kind, timing);
}

// Even cudaMemset makes the host wait only where the host can see the memory.
Status copy_fill(Rows to, uint32_t value, uint32_t element_size, Timing timing) {
    if (rows_span(to) == 0)
        return cudaSuccess;
    if (to.width > to.pitch || to.address % element_size != 0)
        return cudaErrorInvalidValue;
    if (!timing.queue)
        return cudaErrorInvalidResourceHandle;
    const Status status = check_end(to, ACCESS_WRITE, true);
    if (status != cudaSuccess)
        return status;
    return submit(run_fill, (Job){.to = to, .value = value, .element_size = element_size}, timing,
                  !timing.asynchronous && is_on_host(to));
}
