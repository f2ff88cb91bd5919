// The runtime's streams and events.
#include "shim/core/capture.h"
#include "shim/cudart/runtime.h"

Status cudaStreamCreateWithPriority(void **stream, uint32_t flags, int32_t priority) {
    return DEVICE_CALL(queue_create(stream, flags, priority));
}

Status cudaStreamCreateWithFlags(void **stream, uint32_t flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

Status cudaStreamCreate(void **stream) {
    return cudaStreamCreateWithFlags(stream, 0);
}

Status cudaStreamDestroy(void *stream) {
    return DEVICE_CALL(queue_destroy(stream));
}

Status cudaStreamGetFlags(void *stream, uint32_t *flags) {
    return DEVICE_CALL(queue_from_handle(stream)
                           ? SET_RESULT(flags, queue_from_handle(stream)->flags)
                           : cudaErrorInvalidResourceHandle);
}
PER_THREAD_VARIANT(cudaStreamGetFlags, _ptsz);

Status cudaStreamGetPriority(void *stream, int32_t *priority) {
    return DEVICE_CALL(queue_from_handle(stream)
                           ? SET_RESULT(priority, queue_from_handle(stream)->priority)
                           : cudaErrorInvalidResourceHandle);
}
PER_THREAD_VARIANT(cudaStreamGetPriority, _ptsz);

Status cudaStreamGetDevice(void *stream, int *ordinal) {
    return DEVICE_CALL(queue_from_handle(stream) ? SET_RESULT(ordinal, 0)
                                                 : cudaErrorInvalidResourceHandle);
}
PER_THREAD_VARIANT(cudaStreamGetDevice, _ptsz);

// A stream's address is never another's.
Status cudaStreamGetId(void *stream, const Stream **id) {
    return DEVICE_CALL(queue_from_handle(stream) ? SET_RESULT(id, queue_from_handle(stream)->stream)
                                                 : cudaErrorInvalidResourceHandle);
}
PER_THREAD_VARIANT(cudaStreamGetId, _ptsz);

Status cudaStreamSynchronize(void *stream) {
    return DEVICE_CALL(queue_synchronise(queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cudaStreamSynchronize, _ptsz);

Status cudaStreamQuery(void *stream) {
    return DEVICE_CALL(queue_query(queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cudaStreamQuery, _ptsz);

Status cudaStreamWaitEvent(void *stream, void *event, uint32_t flags) {
    return DEVICE_CALL(queue_wait_for_event(queue_from_handle(stream), event, flags));
}
PER_THREAD_VARIANT(cudaStreamWaitEvent, _ptsz);

Status cudaLaunchHostFunc(void *stream, void (*function)(void *), void *data) {
    return DEVICE_CALL(queue_call_host(queue_from_handle(stream), function, data, NULL));
}
PER_THREAD_VARIANT(cudaLaunchHostFunc, _ptsz);

typedef struct {
    void (*function)(void *stream, Status status, void *data);
    void *stream;
    void *data;
} Callback;

static void run_callback(void *data) {
    const Callback *callback = data;
    callback->function(callback->stream, cudaSuccess, callback->data);
}

static Status add_callback(Callback callback) {
    const Queue *queue = queue_from_handle(callback.stream);
    const Status status = queue ? capture_refuse_in(queue) : cudaErrorInvalidResourceHandle;
    if (status != cudaSuccess)
        return status;
    return queue_call_host(queue, run_callback, g_memdup2(&callback, sizeof callback), g_free);
}

Status cudaStreamAddCallback(void *stream, void (*function)(void *, Status, void *), void *data,
                             uint32_t flags) {
    return DEVICE_CALL(function && flags == 0 ? add_callback((Callback){function, stream, data})
                                              : cudaErrorInvalidValue);
}
PER_THREAD_VARIANT(cudaStreamAddCallback, _ptsz);

Status cudaEventCreateWithFlags(void **event, uint32_t flags) {
    return DEVICE_CALL(event_create(event, flags));
}

Status cudaEventCreate(void **event) {
    return cudaEventCreateWithFlags(event, 0);
}

Status cudaEventDestroy(void *event) {
    return DEVICE_CALL(event_destroy(event));
}

Status cudaEventRecord(void *event, void *stream) {
    return DEVICE_CALL(event_record(event, queue_from_handle(stream)));
}
PER_THREAD_VARIANT(cudaEventRecord, _ptsz);

// The one flag matters only to a capture.
static Status record_with_flags(void *event, const Queue *queue, uint32_t flags) {
    if (flags == 1 && queue && capture_includes(queue))
        shim_unsupported("a graph's nodes that record events");
    if (flags != 0)
        return flags == 1 ? cudaErrorIllegalState : cudaErrorInvalidValue;
    return event_record(event, queue);
}

Status cudaEventRecordWithFlags(void *event, void *stream, uint32_t flags) {
    return DEVICE_CALL(record_with_flags(event, queue_from_handle(stream), flags));
}
PER_THREAD_VARIANT(cudaEventRecordWithFlags, _ptsz);

Status cudaEventSynchronize(void *event) {
    return DEVICE_CALL(event_synchronise(event));
}

Status cudaEventQuery(void *event) {
    return DEVICE_CALL(event_query(event));
}

Status cudaEventElapsedTime(float *milliseconds, void *start, void *end) {
    return DEVICE_CALL(event_elapsed(milliseconds, start, end));
}

Status cudaEventElapsedTime_v2(float *milliseconds, void *start, void *end) {
    return cudaEventElapsedTime(milliseconds, start, end);
}
